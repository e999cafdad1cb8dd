/* Pattern rules. They match bytes: outside comments a shader is ASCII. */
#include "rules/engine/code.h"

enum { MATCH_LIMIT = 1000000, DEPTH_LIMIT = 100000, HEAP_LIMIT_KIB = 64 * 1024, SHOWN_BYTES = 200 };

SC_DEFINE_RECORD(ScMatch, SC_INT(ScMatch, line, SC_PLAIN), SC_TEXT(ScMatch, text, SC_PLAIN));

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_match_data, pcre2_match_data_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_match_context, pcre2_match_context_free)

static char *describe(int failure)
{
    PCRE2_UCHAR text[256];
    pcre2_get_error_message(failure, text, sizeof text);
    return g_strdup((const char *)text);
}

pcre2_code *sc_pattern_compile(const char *pattern, GError **error)
{
    int failure = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE, &failure, &offset, NULL);
    g_autofree char *reason = code ? NULL : describe(failure);
    if (!code)
        sc_fail(error, "at character %zu: %s", MAX(offset, 1), reason);
    return code;
}

GPtrArray *sc_rule_match(const ScLoadedRule *rule, const char *code, const char *path, GError **error)
{
    g_autoptr(pcre2_match_data) data = pcre2_match_data_create(1, NULL);
    g_autoptr(pcre2_match_context) limits = pcre2_match_context_create(NULL);
    pcre2_set_match_limit(limits, MATCH_LIMIT);
    pcre2_set_depth_limit(limits, DEPTH_LIMIT);
    pcre2_set_heap_limit(limits, HEAP_LIMIT_KIB);

    g_autoptr(GPtrArray) matches = sc_records_new();
    const size_t length = strlen(code);
    int line = 1;
    for (size_t at = 0; at < length; line++) {
        const int outcome = pcre2_match(rule->code->pattern, (PCRE2_SPTR)code, length, at, 0, data, limits);
        if (outcome == PCRE2_ERROR_NOMATCH)
            break;
        if (outcome < 0) {
            g_autofree char *reason = describe(outcome);
            sc_fail(error, "%s: the pattern of %s gave up on %s (%s); take nested repeats such as (a+)+ out of it",
                    sc_place(rule->rule, "pattern"), rule->rule->id, path, reason);
            return NULL;
        }
        const PCRE2_SIZE *range = pcre2_get_ovector_pointer(data);
        /* A leading \s* may start the match on the empty lines above. */
        const size_t blank = strspn(code + range[0], " \t\n");
        const size_t start = range[0] + blank < range[1] ? range[0] + blank : range[0];
        for (; at < start; at++)
            line += code[at] == '\n';
        ScMatch *match = SC_NEW(ScMatch);
        match->line = line;
        match->text = g_utf8_make_valid(code + start, (gssize)MIN(range[1] - start, SHOWN_BYTES));
        g_ptr_array_add(matches, match);
        at += strcspn(code + at, "\n") + 1;
    }
    return g_steal_pointer(&matches);
}
