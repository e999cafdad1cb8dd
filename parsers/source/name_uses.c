#include "parsers/source/name_uses.h"

#include "parsers/source/lexer.h"

/* The lines from one conditional directive to the next of its depth. */
typedef struct Arm {
    struct Arm *outer;       /* NULL for the text outside any conditional */
    const ScNameUses *unset; /* the name that it is for the lack of, as after `#ifndef X` */
    const ScNameUses *set;   /* the same after `#ifdef X` */
    bool is_include_guard;
    bool has_ended;
} Arm;

/* One `#ifdef X` or `defined(X)` of a conditional that is still open. */
typedef struct {
    ScNameUses *name;
    int line;
    int depth;
    int first_line;    /* of what it encloses; 0 until that comes */
    bool is_guard;     /* it or that first line reads, defines or demands the value */
    bool covers_unset; /* it has code for when the name is undefined */
    bool is_forced;    /* the shader has defined the name on every way to it */
} Test;

typedef struct {
    GHashTable *names;
    GArray *tests; /* Test, the innermost last */
    int depth;
    int dead_depth; /* of the `#if 0` that is being passed over, or 0 */
    GPtrArray *arms;
    Arm *arm;               /* that is being read */
    GHashTable *defined_in; /* ScNameUses -> the Arm in the rest of which it is surely defined */
} Reader;

static void name_free(void *data)
{
    ScNameUses *name = data;
    g_free(name->compared_with);
    g_array_unref(name->reads);
    g_ptr_array_unref(name->macros);
    g_free(name);
}

static char *text_of(const ScToken *token)
{
    return g_strndup(token->text, (gsize)token->length);
}

static ScNameUses *name_of(const Reader *reader, const ScToken *token)
{
    g_autofree char *word = text_of(token);
    ScNameUses *name = g_hash_table_lookup(reader->names, word);
    if (!name) {
        name = g_new(ScNameUses, 1);
        *name = (ScNameUses){.reads = g_array_new(FALSE, FALSE, sizeof(ScNameRead)), .macros = g_ptr_array_new()};
        g_hash_table_insert(reader->names, g_steal_pointer(&word), name);
    }
    return name;
}

/* The test that is `back` from the last, if it is of the innermost conditional. A directive's further ones are taken
 * to choose code, so that the time stays linear. */
static Test *inner_test(const Reader *reader, guint back)
{
    enum { MOST_FOLLOWED = 64 };
    if (back >= MIN(reader->tests->len, MOST_FOLLOWED))
        return NULL;
    Test *test = &g_array_index(reader->tests, Test, reader->tests->len - 1 - back);
    return test->depth == reader->depth ? test : NULL;
}

/* Takes note that `line` is about this name, or with NULL about any. Returns whether it also tests the name. */
static bool mark_guards(const Reader *reader, const ScNameUses *name, int line)
{
    bool is_tested_here = false;
    Test *test = NULL;
    for (guint back = 0; (test = inner_test(reader, back)); back++) {
        const bool is_about_it = !name || test->name == name;
        test->is_guard |= is_about_it && (line == test->line || line == test->first_line);
        is_tested_here |= is_about_it && line == test->line;
    }
    return is_tested_here;
}

static void start_line(const Reader *reader, int line)
{
    Test *test = NULL;
    for (guint back = 0; (test = inner_test(reader, back)) && !test->first_line; back++)
        test->first_line = line;
}

static void add_read(ScNameUses *name, int line, bool is_in_directive)
{
    const ScNameRead read = {line, is_in_directive};
    g_array_append_val(name->reads, read);
}

/* A definition outlasts its arm if that is a default, as in `#ifndef X`, `#define X`, or is an include guard. One under
 * any other condition, such as a feature that needs X, is what the shader means. */
static bool is_surely_defined(const Reader *reader, ScNameUses *name)
{
    Arm *arm = g_hash_table_lookup(reader->defined_in, name);
    while (arm && arm->has_ended)
        arm = arm->unset == name || arm->is_include_guard ? arm->outer : NULL;
    g_hash_table_insert(reader->defined_in, name, arm);
    return arm != NULL;
}

static void add_test(const Reader *reader, const ScToken *word, int line, bool is_negated)
{
    ScNameUses *name = name_of(reader, word);
    const Test test = {name, line, reader->depth, .covers_unset = is_negated,
                       .is_forced = is_surely_defined(reader, name)};
    name->is_tested = true;
    g_array_append_val(reader->tests, test);
}

static void close_conditional(Reader *reader)
{
    for (const Test *test; (test = inner_test(reader, 0)); g_array_set_size(reader->tests, reader->tests->len - 1)) {
        test->name->has_default |= test->is_guard && test->covers_unset;
        if (!test->is_guard && (!test->name->tested_line || test->line < test->name->tested_line))
            test->name->tested_line = test->line;
        if (!test->is_guard && test->is_forced && (!test->name->forced_line || test->line < test->name->forced_line))
            test->name->forced_line = test->line;
    }
    reader->depth -= reader->depth > 0;
}

static bool is_tested(const ScToken *word)
{
    return sc_token_is(word - 1, "defined") || (sc_token_is(word - 1, "(") && sc_token_is(word - 2, "defined"));
}

static bool is_read(const ScToken *token)
{
    return token->kind == SC_TOKEN_WORD && !is_tested(token);
}

/* An `#if` is the first line of what encloses it, so this comes before it is opened. */
static void read_values(const Reader *reader, const ScToken *keyword, int line)
{
    g_autofree char *truth = NULL;
    for (const ScToken *token = keyword + 1; token->kind != SC_TOKEN_END && !truth; token++) {
        g_autofree char *word = text_of(token);
        if (is_read(token) && sc_truth_of_word(word) == 1)
            truth = g_steal_pointer(&word);
    }
    for (const ScToken *token = keyword + 1; token->kind != SC_TOKEN_END; token++) {
        if (!is_read(token))
            continue;
        ScNameUses *name = name_of(reader, token);
        name->uses |= SC_USED_IN_DIRECTIVE;
        mark_guards(reader, name, line);
        if (truth && !name->compared_with) {
            name->compared_with = g_strdup(truth);
            name->compared_line = line;
        }
    }
}

static void read_tests(const Reader *reader, const ScToken *keyword, int line)
{
    for (const ScToken *token = keyword + 1; token->kind != SC_TOKEN_END; token++) {
        if (token->kind == SC_TOKEN_WORD && is_tested(token))
            add_test(reader, token, line, sc_token_is(token - (sc_token_is(token - 1, "(") ? 3 : 2), "!"));
    }
    bool is_reached = sc_token_is(keyword, "if");
    for (const ScToken *token = keyword + 1; token->kind != SC_TOKEN_END; token++) {
        is_reached &= !sc_token_in(token, "&& ||");
        if (is_read(token) && !mark_guards(reader, name_of(reader, token), line) && is_reached)
            add_read(name_of(reader, token), line, true);
    }
}

static void read_definition(const Reader *reader, const ScToken *keyword, int line)
{
    ScNameUses *macro = name_of(reader, keyword + 1);
    macro->is_macro = true;
    if (!is_surely_defined(reader, macro))
        g_hash_table_insert(reader->defined_in, macro, reader->arm);
    reader->arm->is_include_guard |=
        reader->arm->unset == macro && (keyword[2].kind == SC_TOKEN_END || sc_token_is(keyword + 2, "1"));
    Test *test = NULL;
    for (guint back = 0; (test = inner_test(reader, back)); back++)
        test->is_guard |= test->name == macro;
    for (const ScToken *token = keyword + 2; token->kind != SC_TOKEN_END; token++) {
        if (token->kind != SC_TOKEN_WORD)
            continue;
        g_ptr_array_add(name_of(reader, token)->macros, macro);
        mark_guards(reader, name_of(reader, token), line);
    }
}

/* Whether the directive is under an `#if 0`, and so is done with. */
static bool passes_over(Reader *reader, const ScToken *keyword)
{
    if (reader->depth == reader->dead_depth && sc_token_in(keyword, "elif else endif"))
        reader->dead_depth = 0;
    if (reader->dead_depth)
        reader->depth += sc_token_in(keyword, "if ifdef ifndef") - sc_token_is(keyword, "endif");
    return reader->dead_depth != 0;
}

/* The name in a condition that only tests whether it is defined, and otherwise NULL. */
static const ScNameUses *only_tested(const Reader *reader, const ScToken *keyword)
{
    const ScToken *word = NULL;
    for (const ScToken *token = keyword + 1; token->kind != SC_TOKEN_END; token++) {
        if (sc_token_in(token, "defined ( )") || (token == keyword + 1 && sc_token_is(token, "!")))
            continue;
        if (word || token->kind != SC_TOKEN_WORD || (sc_token_is(keyword, "if") && !is_tested(token)))
            return NULL;
        word = token;
    }
    return word ? name_of(reader, word) : NULL;
}

static void follow_arms(Reader *reader, const ScToken *keyword)
{
    Arm next = {reader->arm, NULL, NULL, false, false};
    if (sc_token_in(keyword, "if ifdef ifndef")) {
        const bool is_negated = sc_token_is(keyword, "ifndef") || sc_token_is(keyword + 1, "!");
        *(is_negated ? &next.unset : &next.set) = only_tested(reader, keyword);
    } else if (sc_token_in(keyword, "elif else endif") && reader->arm->outer) {
        next.unset = sc_token_is(keyword, "else") ? reader->arm->set : NULL;
        reader->arm->has_ended = true;
        reader->arm = next.outer = reader->arm->outer;
    } else {
        return;
    }
    if (!sc_token_is(keyword, "endif"))
        g_ptr_array_add(reader->arms, reader->arm = g_memdup2(&next, sizeof next));
}

static void read_directive(Reader *reader, const ScToken *directive)
{
    g_autofree char *text = g_strdelimit(g_strndup(directive->text + 1, (size_t)directive->length - 1), "\\\n", ' ');
    g_autoptr(GArray) tokens = sc_lex(text, NULL);
    const ScToken *keyword = &g_array_index(tokens, ScToken, 0);
    const int line = directive->line;
    if (keyword->kind == SC_TOKEN_END || passes_over(reader, keyword))
        return;
    follow_arms(reader, keyword);
    if (sc_token_in(keyword, "if elif"))
        read_values(reader, keyword, line);
    Test *test = NULL;
    for (guint back = 0; sc_token_in(keyword, "elif else") && (test = inner_test(reader, back)); back++)
        test->covers_unset = true;
    reader->depth += sc_token_in(keyword, "if ifdef ifndef");
    if (sc_token_is(keyword, "if") && sc_token_is(keyword + 1, "0") && keyword[2].kind == SC_TOKEN_END)
        reader->dead_depth = reader->depth;
    else if (sc_token_in(keyword, "if elif"))
        read_tests(reader, keyword, line);
    else if (sc_token_in(keyword, "ifdef ifndef") && keyword[1].kind == SC_TOKEN_WORD)
        add_test(reader, keyword + 1, line, sc_token_is(keyword, "ifndef"));
    else if (sc_token_is(keyword, "define") && keyword[1].kind == SC_TOKEN_WORD)
        read_definition(reader, keyword, line);
    else if (sc_token_is(keyword, "undef") && keyword[1].kind == SC_TOKEN_WORD)
        g_hash_table_remove(reader->defined_in, name_of(reader, keyword + 1));
    else if (sc_token_is(keyword, "error"))
        mark_guards(reader, NULL, line);
    else if (sc_token_is(keyword, "endif"))
        close_conditional(reader);
}

/* The code has its end as a last token, and `first` as its first. */
static bool is_condition(const ScToken *word, const ScToken *first)
{
    if (word - first < 2)
        return false;
    const bool starts = sc_token_in(word - 1, "( ! && || ^^ =");
    const bool ends = sc_token_in(word + 1, ") && || ^^ ? ;");
    const bool is_bool = sc_token_in(word - 1, "! && || ^^") || sc_token_in(word + 1, "&& || ^^ ?") ||
                         sc_token_in(word - 2, "if while") || (word - first > 2 && sc_token_is(word - 3, "bool"));
    return starts && ends && is_bool;
}

GHashTable *sc_find_name_uses(const char *code)
{
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(Test));
    g_autoptr(GPtrArray) arms = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) defined_in = g_hash_table_new(NULL, NULL);
    Arm top = {0};
    Reader reader = {.names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, name_free),
                     .tests = tests,
                     .arms = arms,
                     .arm = &top,
                     .defined_in = defined_in};
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(ScToken));
    ScLexer lexer = {code, 1};
    for (bool has_ended = false; !has_ended;) {
        const ScToken token = sc_lexer_next(&lexer);
        g_array_append_val(tokens, token);
        has_ended = token.kind == SC_TOKEN_END;
    }
    const ScToken *first = &g_array_index(tokens, ScToken, 0);
    for (const ScToken *token = first; token->kind != SC_TOKEN_END; token++) {
        start_line(&reader, token->line);
        if (token->kind == SC_TOKEN_DIRECTIVE) {
            read_directive(&reader, token);
        } else if (token->kind == SC_TOKEN_WORD && !reader.dead_depth) {
            ScNameUses *name = name_of(&reader, token);
            name->uses |= SC_USED_IN_CODE | (is_condition(token, first) ? SC_USED_AS_CONDITION : 0U);
            mark_guards(&reader, name, token->line);
            add_read(name, token->line, false);
        }
    }
    while (reader.depth > 0)
        close_conditional(&reader);
    return reader.names;
}

unsigned sc_value_uses(const ScNameUses *name)
{
    if (!name || name->macros->len == 0)
        return name ? name->uses : 0;
    unsigned uses = name->uses;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) waiting = g_ptr_array_copy(name->macros, NULL, NULL);
    while (waiting->len > 0) {
        ScNameUses *macro = g_ptr_array_remove_index(waiting, waiting->len - 1);
        if (!g_hash_table_add(seen, macro))
            continue;
        uses |= macro->uses;
        g_ptr_array_extend(waiting, macro->macros, NULL, NULL);
    }
    return uses;
}
