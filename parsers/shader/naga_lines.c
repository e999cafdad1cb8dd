/* naga gives a run of instructions the earliest place of any expression in it. The conversions that it adds itself,
 * such as the vector that `uv + n` makes of `n` and the load of `*p`, have the place where that name was declared. So a
 * whole statement can claim the line of a `let`, a `const` or a parameter.
 *
 * Such a run is moved to the statement that uses the name so, between the runs before and after it. Where the text
 * does not tell which statement that is, the run has no line. */
#include "parsers/shader/naga_lines.h"

#include "parsers/shader/module.h"
#include "parsers/source/lexer.h"

enum { HEADER_WORDS = 5, GENERATOR_WORD = 2, GENERATOR_NAGA = 28 };
enum { MAX_STATEMENT_BYTES = 4000, MAX_STATEMENTS_SEARCHED = 200 };

/* Whole lines, up to one that ends in a semicolon or a brace. */
typedef struct {
    guint file;
    int first_line;
    char *text; /* without comments */
} Statement;

/* The instructions from one OpLine to the next. */
typedef struct {
    guint first, end;
    int statement;       /* the index of the one that it claims */
    int additions;       /* its `+`, `-`, `/` and `%`, for which a scalar becomes a vector */
    bool has_splat;      /* it makes a vector of one value */
    bool has_load;       /* it reads through a pointer */
    bool ends_statement; /* it stores or branches */
    bool is_misplaced;
} Run;

typedef struct {
    GArray *places;
    GArray *statements;      /* Statement, of one file after another */
    GPtrArray *line_indexes; /* for each file, a GArray: the statement that each line is in */
    GArray *runs;            /* Run, of one function */
    GRegex *declared, *addition, *codeless;
} Mender;

bool sc_is_from_naga(GBytes *module)
{
    size_t size = 0;
    const uint32_t *words = g_bytes_get_data(module, &size);
    const uint32_t generator = size / sizeof *words > HEADER_WORDS ? words[GENERATOR_WORD] : 0;
    /* It writes its id where the version belongs. */
    return generator == GENERATOR_NAGA || generator >> 16 == GENERATOR_NAGA;
}

static void statement_clear(void *statement)
{
    g_free(((Statement *)statement)->text);
}

static void add_statements(Mender *mender, const char *text)
{
    g_autofree char *words = sc_source_blank_comments(text);
    GArray *indexes = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GString) statement = g_string_new(NULL);
    int first_line = 1;
    for (char *line = words, *next = NULL; line; line = next) {
        next = strchr(line, '\n');
        if (next)
            *next++ = '\0';
        const char *code = *g_strstrip(line) == '#' ? "" : line;
        g_array_append_val(indexes, mender->statements->len);
        g_string_append_printf(statement, "%s\n", code);
        if (next && !(*code && strchr(";{}", code[strlen(code) - 1])))
            continue;
        const Statement whole = {mender->line_indexes->len, first_line,
                                 g_strndup(statement->str, MIN(statement->len, MAX_STATEMENT_BYTES))};
        g_array_append_vals(mender->statements, &whole, 1);
        g_string_truncate(statement, 0);
        first_line = (int)indexes->len + 1;
    }
    g_ptr_array_add(mender->line_indexes, indexes);
}

static int statement_at(const Mender *mender, ScDebugPlace place)
{
    const GArray *indexes = place.line > 0 ? mender->line_indexes->pdata[place.file] : NULL;
    return indexes && (guint)place.line <= indexes->len ? g_array_index(indexes, int, place.line - 1) : SC_UNKNOWN;
}

static const Statement *statement_of(const Mender *mender, int index)
{
    return &g_array_index(mender->statements, Statement, index);
}

static Run *run_of(const Mender *mender, guint index)
{
    return &g_array_index(mender->runs, Run, index);
}

static void move_run(const Mender *mender, const Run *run, ScDebugPlace place)
{
    for (guint i = run->first; i < run->end; i++) {
        if (g_array_index(mender->places, ScDebugPlace, i).line > 0)
            g_array_index(mender->places, ScDebugPlace, i) = place;
    }
}

static int count_matches(const GRegex *regex, const char *text)
{
    int count = 0;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        count++;
    return count;
}

/* A run is misplaced if its declaration makes no code, lies before what has been reached, or is already complete. */
static void mark_misplaced(const Mender *mender)
{
    int reached = SC_UNKNOWN, additions = 0;
    for (guint i = 0; i < mender->runs->len; i++) {
        Run *run = run_of(mender, i);
        const char *text = statement_of(mender, run->statement)->text;
        const bool is_let = sc_find_word(text, "let") && !sc_find_word(text, "for");
        if (is_let && run->statement == reached)
            run->is_misplaced = strstr(text, "= &") ? run->has_load
                                                    : run->has_splat && additions + run->additions >
                                                                            count_matches(mender->addition, text);
        else
            run->is_misplaced = (is_let && run->statement < reached) || g_regex_match(mender->codeless, text, 0, NULL);
        if (run->is_misplaced || run->statement < reached)
            continue;
        additions = run->additions + (run->statement == reached ? additions : 0);
        reached = run->statement;
    }
}

/* What a use looks like that would take the place of this declaration. NULL if it declares nothing. */
static GRegex *use_of(const Mender *mender, const char *declaration)
{
    g_autoptr(GPtrArray) names = sc_texts_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(mender->declared, declaration, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(names, g_match_info_fetch(match, 0));
    g_autofree char *any = sc_texts_join(names, "|");
    g_autofree char *pattern =
        sc_find_word(declaration, "const") ? g_strdup_printf("(?<![\\w.])(%s)\\b", any)
        : strstr(declaration, "= &")
            ? g_strdup_printf("\\*\\s*(%s)\\b", any)
            : g_strdup_printf("([-+/%%]=?|[(=,]\\s*\\*)[\\s(]*(%s)\\b(?![.[])|(?<![\\w.])(%s)[\\s)]*[-+/%%](?!>)", any,
                              any);
    return names->len > 0 ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;
}

/* The place of the first use in the statement, if it has one. */
static void add_use(const Statement *statement, const GRegex *use, GArray *uses)
{
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (!g_regex_match(use, statement->text, 0, &match) || !g_match_info_fetch_pos(match, 0, NULL, &end))
        return;
    ScDebugPlace place = {statement->file, statement->first_line};
    for (int i = 0; i < end; i++)
        place.line += statement->text[i] == '\n';
    g_array_append_val(uses, place);
}

/* The uses of what the run claims to be in, from the statement of `before` to that of `after`. Either may be NULL. */
static GArray *uses_between(const Mender *mender, const Run *run, const Run *before, const Run *after)
{
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(ScDebugPlace));
    const char *declaration = statement_of(mender, run->statement)->text;
    g_autoptr(GRegex) use = use_of(mender, declaration);
    /* A constant may be far from the function. */
    if (!use || (!before && sc_find_word(declaration, "const")))
        return uses;
    const bool may_continue = before && !before->ends_statement && before->statement != run->statement;
    int first = before ? before->statement + !may_continue : 0;
    if (!sc_find_word(declaration, "const"))
        first = MAX(first, run->statement + 1);
    const int last = after ? after->statement : (int)mender->statements->len - 1;
    for (int i = first; i <= last && !sc_find_word(statement_of(mender, i)->text, "fn"); i++) {
        if (i - first == MAX_STATEMENTS_SEARCHED)
            return g_array_set_size(uses, 0);
        add_use(statement_of(mender, i), use, uses);
    }
    return uses;
}

/* The runs from `first` up to `end` are misplaced, and stand between those that are not. */
static void place_runs(const Mender *mender, guint first, guint end, const Run *before)
{
    const Run *after = end < mender->runs->len ? run_of(mender, end) : NULL;
    if (end - first > MAX_STATEMENTS_SEARCHED) {
        for (guint i = first; i < end; i++)
            move_run(mender, run_of(mender, i), (ScDebugPlace){0, SC_UNKNOWN});
        return;
    }
    for (guint i = first; i < end; i++) {
        const Run *run = run_of(mender, i);
        guint alike = 0, rank = 0;
        for (guint other = first; other < end; other++) {
            alike += run_of(mender, other)->statement == run->statement;
            rank += run_of(mender, other)->statement == run->statement && other < i;
        }
        g_autoptr(GArray) uses = uses_between(mender, run, before, after);
        const ScDebugPlace *use = (const ScDebugPlace *)(void *)uses->data;
        const bool is_operand = i + 1 == end && after && after->ends_statement && uses->len > 0 &&
                                statement_at(mender, use[uses->len - 1]) == after->statement;
        ScDebugPlace place = {0, SC_UNKNOWN};
        if (uses->len == 1 || is_operand)
            place = use[uses->len - 1];
        else if (uses->len == alike)
            place = use[rank];
        move_run(mender, run, place);
    }
}

static void mend_function(const Mender *mender)
{
    mark_misplaced(mender);
    const Run *latest = NULL;
    for (guint first = 0, end = 0; first < mender->runs->len; first = end + 1) {
        for (end = first; end < mender->runs->len && run_of(mender, end)->is_misplaced;)
            end++;
        place_runs(mender, first, end, latest);
        if (end < mender->runs->len && (!latest || run_of(mender, end)->statement >= latest->statement))
            latest = run_of(mender, end);
    }
    g_array_set_size(mender->runs, 0);
}

static void extend_run(Run *run, const ScInstruction *instruction)
{
    const SpvOp opcode = instruction->opcode;
    run->end++;
    run->additions += (opcode >= SpvOpIAdd && opcode <= SpvOpFSub) || (opcode >= SpvOpUDiv && opcode <= SpvOpFMod);
    run->has_splat |= opcode == SpvOpCompositeConstruct && sc_word(instruction, 3) == sc_word(instruction, 4);
    run->has_load |= opcode == SpvOpLoad;
    run->ends_statement |= opcode == SpvOpStore || opcode == SpvOpSelectionMerge;
}

void sc_naga_lines_mend(GBytes *module, const GPtrArray *texts, GArray *places)
{
    g_autoptr(GArray) statements = g_array_new(FALSE, FALSE, sizeof(Statement));
    g_array_set_clear_func(statements, statement_clear);
    g_autoptr(GPtrArray) line_indexes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
    g_autoptr(GRegex) declared =
        g_regex_new("\\b(?:let|const)\\s+\\K\\w+|(?<![\\w:])\\w+(?=\\s*:(?!:))", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) addition = g_regex_new("[\\w).\\]](?<!\\d[eE])\\s*[-+/%]", G_REGEX_RAW, 0, NULL);
    /* The head of a function, a constant, or a `let` of a number. */
    g_autoptr(GRegex) codeless = g_regex_new(
        "\\bfn\\s[^{]*\\{\\s*$|^\\s*(const\\s[^;]*|let\\s[^=]*=[-\\s]*[\\d.]+[fhiu]?\\s*);\\s*$", G_REGEX_RAW, 0, NULL);
    Mender mender = {places, statements, line_indexes, runs, declared, addition, codeless};
    SC_EACH (const GString, text, texts)
        add_statements(&mender, text->str);

    const uint32_t *words = (const uint32_t *)g_bytes_get_data(module, NULL) + HEADER_WORDS;
    bool is_made_up = false, is_in_run = false;
    for (guint i = 0; i < places->len; i++, words += *words >> SpvWordCountShift) {
        const ScInstruction instruction = {
            .words = words, .count = (int)(*words >> SpvWordCountShift), .opcode = *words & SpvOpCodeMask};
        ScDebugPlace *place = &g_array_index(places, ScDebugPlace, i);
        if (instruction.opcode == SpvOpLine) {
            /* What has no place in the text is given its very start. */
            is_made_up = sc_word(&instruction, 2) == 1 && sc_word(&instruction, 3) == 1;
            const Run run = {.first = i, .end = i, .statement = statement_at(&mender, *place)};
            is_in_run = !is_made_up && run.statement != SC_UNKNOWN;
            if (is_in_run)
                g_array_append_vals(runs, &run, 1);
        }
        if (is_made_up)
            *place = (ScDebugPlace){0, SC_UNKNOWN};
        is_in_run &= place->line > 0 && instruction.opcode != SpvOpFunctionEnd;
        if (is_in_run)
            extend_run(run_of(&mender, runs->len - 1), &instruction);
        if (instruction.opcode == SpvOpFunctionEnd)
            mend_function(&mender);
    }
}
