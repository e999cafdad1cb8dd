/* Reads assumptions:
 *
 *     // shadercost: assume lightCount = 8
 *     // shadercost: assume sunLux in [0, 100000]
 */
#include "shadercost/assume.h"

#include "parsers/source/comments.h"
#include "parsers/source/lexer.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.*?[]"
#define BLANKS " \t\302\240" /* with the no-break space, which a line gets when it is copied from a web page */
#define FORMS "write `assume NAME = 8` or `assume NAME in [0, 1]`"

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, BLANKS);
}

/* Moves past `word`, whatever its case, if the text goes on with it. */
static bool take(const char **at, const char *word)
{
    const char *start = skip_blanks(*at);
    const bool is_there = g_ascii_strncasecmp(start, word, strlen(word)) == 0;
    if (is_there)
        *at = start + strlen(word);
    return is_there;
}

/* GLSL's suffixes are allowed, as in 8u or 1.0f, and a bool is 1 or 0. */
static bool take_number(const char **at, double *number)
{
    const char *start = skip_blanks(*at);
    if (take(at, "true") || take(at, "false")) {
        *number = g_ascii_tolower(*start) == 't';
        return !sc_is_word_character(**at);
    }
    char *end = NULL;
    *number = g_ascii_strtod(start, &end);
    *at = end + (*end && strchr("uUfF", *end));
    return end > start && !strchr("\r\n", *start) && isfinite(*number) && !sc_is_word_character(**at);
}

static ScAssumption *assumption_new(const char *name, size_t length, double low, double high, bool is_range)
{
    GString *dotted = g_string_new_len(name, (gssize)length);
    g_string_replace(dotted, "[]", "", 0);
    g_string_replace(dotted, "[", ".", 0);
    g_string_replace(dotted, "]", "", 0);
    ScAssumption *assumption = SC_NEW(ScAssumption);
    assumption->name = g_string_free(dotted, FALSE);
    assumption->low = low;
    assumption->high = high;
    assumption->is_range = is_range;
    return assumption;
}

static bool check(const ScAssumption *assumption, GError **error)
{
    if (assumption->low > assumption->high)
        return sc_fail(error, "the range of \"%s\" runs backwards; write [%g, %g]", assumption->name, assumption->high,
                       assumption->low);
    if (strcmp(assumption->name, SC_ASSUME_TRIPS) == 0 && assumption->high < 1)
        return sc_fail(error, "a loop's `trips` must be at least 1");
    return true;
}

ScAssumption *sc_assumption_from_entry(const ScEntry *entry, GError **error)
{
    if (!*entry->name || entry->name[strspn(entry->name, NAME_CHARACTERS)]) {
        sc_fail(error, "%s: \"%s\" is not a variable's name or a glob; write lightCount: 8", sc_place(entry, NULL),
                entry->name);
        return NULL;
    }
    const guint count = entry->values->len;
    double ends[2] = {0, 0};
    bool is_sound = count == 1 || count == 2;
    for (guint i = 0; is_sound && i < count; i++) {
        const char *at = entry->values->pdata[i];
        is_sound = at && take_number(&at, &ends[i]) && !*at;
    }
    g_autoptr(ScAssumption) assumption =
        assumption_new(entry->name, strlen(entry->name), ends[0], ends[count == 2], count == 2);
    if (is_sound && check(assumption, error))
        return g_steal_pointer(&assumption);
    if (!is_sound)
        sc_fail(error, "\"%s\" takes a typical value, such as 8, or a range, such as [0, 1]", entry->name);
    g_prefix_error(error, "%s: ", sc_place(entry, "values"));
    return NULL;
}

/* One `NAME = 8` or `NAME in [0, 1]`. */
static ScAssumption *parse_clause(const char **at, GError **error)
{
    const char *name = skip_blanks(*at);
    const size_t length = strspn(name, NAME_CHARACTERS);
    *at = name + length;
    const bool has_operator = take(at, "==") || take(at, "=") || take(at, ":") || take(at, "in");
    const bool is_range = take(at, "[");
    double low = 0, high = 0;
    if (length == 0 || !has_operator || !take_number(at, &low) ||
        (is_range && !(take(at, ",") && take_number(at, &high) && take(at, "]")))) {
        sc_fail(error, "this `assume` comment cannot be read; " FORMS);
        return NULL;
    }
    g_autoptr(ScAssumption) assumption = assumption_new(name, length, low, is_range ? high : low, is_range);
    assumption->from_comment = true;
    return check(assumption, error) ? g_steal_pointer(&assumption) : NULL;
}

static bool starts_clause(const char *at)
{
    const char *name = skip_blanks(at);
    at = name + strspn(name, NAME_CHARACTERS);
    return at > name && (take(&at, "=") || (take(&at, "in") && take(&at, "[")));
}

/* Clauses may be joined by commas or `and`, and a reason may follow. What could be part of the value is no reason. */
static bool parse_comment(const char *at, int line, GPtrArray *assumptions, GError **error)
{
    for (;;) {
        ScAssumption *assumption = parse_clause(&at, error);
        if (!assumption)
            return false;
        assumption->line = line;
        g_ptr_array_add(assumptions, assumption);
        const char *rest = skip_blanks(at);
        const char *after_sign = *rest && strchr(",;.+-*/<", *rest) ? skip_blanks(rest + 1) : rest;
        if (g_ascii_isdigit(*after_sign) || (*rest == '*' && rest[1] != '/'))
            return sc_fail(error, "the value of \"%s\" must be one plain number; " FORMS, assumption->name);
        if (*rest == ',' && strchr("\r\n", *after_sign))
            return sc_fail(error, "this `assume` comment ends in a comma; give each line its own `shadercost: assume`");
        const char *after_and = after_sign;
        if (take(&after_and, "and") && skip_blanks(after_and) > after_and && starts_clause(after_and))
            after_sign = after_and;
        if (!starts_clause(after_sign))
            return true;
        at = after_sign;
    }
}

GPtrArray *sc_assumptions_from_comments(const char *text, int *line, GError **error)
{
    g_autoptr(GPtrArray) assumptions = sc_records_new();
    *line = 1;
    const char *counted = text;
    g_autoptr(ScComments) comments = sc_comments_new(text);
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        const char *at = colon + 1, *start = colon;
        if (!take(&at, "assume") || sc_is_word_character(*at))
            continue;
        while (start > text && strchr(BLANKS, start[-1]))
            start--;
        start -= MIN((size_t)(start - text), strlen("shadercost"));
        const char *name = skip_blanks(start);
        if (!take(&start, "shadercost") || sc_comments_place(comments, name) != SC_WORD_LEADS_COMMENT)
            continue;
        for (; counted < colon; counted++)
            *line += *counted == '\n';
        if (!parse_comment(at + (*at == ':'), *line, assumptions, error))
            return NULL;
    }
    return g_steal_pointer(&assumptions);
}

/* A directive or an attribute may stand between a comment and its loop. */
static bool has_code(const char *line)
{
    g_autofree char *code = g_strstrip(g_strdup(line));
    return *code && *code != '#' && !(*code == '[' && g_str_has_suffix(code, "]"));
}

char **sc_code_lines(const char *text)
{
    g_autofree char *code = sc_source_blank_comments(text);
    return g_strsplit(code, "\n", -1);
}

/* From `line` on, which is in the text or just past it. */
static int next_code(char *const *lines, int line)
{
    while (lines[line - 1] && !has_code(lines[line - 1]))
        line++;
    return line;
}

/* A do-while has the line of its `while`. Other lines stay as they are. */
static int line_of_loop(char *const *lines, int line)
{
    const char *start = lines[line - 1] ? sc_find_word(lines[line - 1], "do") : NULL;
    int depth = 0;
    for (int at = line; start && lines[at - 1]; at++) {
        for (const char *byte = at == line ? start : lines[at - 1]; *byte; byte++) {
            depth += (*byte == '{') - (*byte == '}');
            if (depth == 0 && *byte == 'w' && sc_find_word(byte, "while") == byte)
                return at;
        }
    }
    return line;
}

void sc_assumptions_move_to_code(GPtrArray *comments, const char *text)
{
    g_auto(GStrv) lines = sc_code_lines(comments->len > 0 ? text : "");
    int line = 1;
    SC_EACH (ScAssumption, comment, comments) {
        line = next_code(lines, MAX(line, comment->line));
        comment->line = line_of_loop(lines, line);
    }
}

bool sc_assumption_is_at_loop(const ScAssumption *comment, char *const *lines)
{
    const char *code = lines[next_code(lines, comment->line) - 1];
    return code && (sc_find_word(code, "for") || sc_find_word(code, "while") || sc_find_word(code, "do"));
}

static bool has_match(const char *part, GHashTable *names)
{
    if (!strpbrk(part, "*?"))
        return g_hash_table_contains(names, part);
    g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(part);
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        if (g_pattern_spec_match_string(pattern, name))
            return true;
    }
    return false;
}

bool sc_assumption_names_any(const ScAssumption *assumption, GHashTable *names)
{
    g_auto(GStrv) parts = g_strsplit(assumption->name, ".", -1);
    for (char **part = parts; *part; part++) {
        const bool is_component = (strlen(*part) == 1 && strchr("xyzwrgba", **part)) || g_str_equal(*part, "length");
        if (!(part > parts && (is_component || g_ascii_isdigit(**part))) && !has_match(*part, names))
            return false;
    }
    return true;
}
