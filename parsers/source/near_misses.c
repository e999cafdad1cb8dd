#include "parsers/source/near_misses.h"

#include "parsers/malioc/pattern.h"
#include "parsers/source/comments.h"

enum { WHOLE, NAME, SEPARATOR, VERB, SUFFIX, REST };
enum { LONGEST_OPENING = 64 };

static const char *const verbs[] = {"ignore", "assume", NULL};

/* Other tools' words for `ignore`. */
static bool is_foreign_verb(const char *word)
{
    static const char *const foreign[] = {"disable", "suppress", "allow", "skip", "off", "nolint", "noqa", NULL};
    return sc_word_index(word, foreign) >= 0;
}

static bool opens_comment(const char *text, const char *at)
{
    while (at > text && strchr(" \t", at[-1]))
        at--;
    const char *end = at;
    while (at > text && (at[-1] == '/' || at[-1] == '*'))
        at--;
    return end - at >= 2 && memchr(at, '/', (size_t)(end - at));
}

/* NULL if what starts at `at` is in order, or is prose. */
static char *problem_at(const char *text, ScComments *comments, const char *at)
{
    g_autofree char *opening = g_strndup(at, LONGEST_OPENING);
    g_auto(GStrv) parts = sc_match(
        "^(shad[er]{1,3}[-_ ]?c[ost]{2,4})((?:[-:;=_.\\t ]|\xC2\xA0)++)([^\\W_]*)((?:[-_]\\w+)*)(?=(.*))", opening);
    if (!parts)
        return NULL;
    const bool is_verb = sc_word_index(parts[VERB], verbs) >= 0;
    const bool is_addressed =
        g_ascii_strcasecmp(parts[NAME], "shadercost") == 0 && strchr(parts[SEPARATOR], ':') != NULL;
    g_auto(GStrv) plain = sc_match("^[\\t ]*:[\\t ]*$", parts[SEPARATOR]);
    const bool is_assume = g_ascii_strcasecmp(parts[VERB], "assume") == 0;
    const bool is_well_formed = is_addressed && is_verb && !*parts[SUFFIX];
    if (is_well_formed && is_assume && (plain || strstr(parts[SEPARATOR], "\xC2\xA0"))) {
        g_auto(GStrv) clause = sc_match("^[: ]+\\S+ *(=|in *\\[)", parts[REST]);
        return !clause || opens_comment(text, at) || sc_comments_place(comments, at) == SC_WORD_LEADS_COMMENT
                   ? NULL
                   : g_strdup("`shadercost: assume` must come right after the // or /*");
    }
    if (is_well_formed && plain)
        return opens_comment(text, at) ? NULL : g_strdup("`shadercost: ignore` must come right after the // or /*");
    if (is_verb || is_foreign_verb(parts[VERB]))
        return g_strdup_printf("write `shadercost: %s`, not `%s`", is_assume ? "assume" : "ignore", parts[WHOLE]);
    if (!is_addressed || !opens_comment(text, at))
        return NULL;
    g_autofree char *suggestion = sc_suggest(parts[VERB], verbs);
    return g_strdup_printf("unknown word \"%s\" after `shadercost:`%s", parts[VERB], suggestion);
}

void sc_near_misses_visit(const char *text, void (*visit)(void *context, int line, const char *problem), void *context)
{
    /* Every shader is searched, and nearly none has such a comment. So the search is for a few fixed letters. */
    static const char *const stems[] = {"hade", "hadr", "HADE"};
    g_autoptr(ScComments) comments = sc_comments_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
        const char *counted = text;
        int line = 1;
        for (const char *stem = strstr(text, stems[i]); stem; stem = strstr(stem + 1, stems[i])) {
            g_autofree char *problem = stem > text ? problem_at(text, comments, stem - 1) : NULL;
            if (!problem)
                continue;
            for (; counted < stem; counted++)
                line += *counted == '\n';
            const ScWordPlace place = sc_comments_place(comments, stem - 1);
            if (place == SC_WORD_LEADS_COMMENT || place == SC_WORD_WITHIN_COMMENT)
                visit(context, line, problem);
        }
    }
}
