/* Which defines a shader can see. Leaving out the others lets permutations share a compile; when in doubt a define
 * stays, because a wrong cache hit would be a false pass. */
#include "parsers/source/expand.h"

char *sc_source_words(const char *text)
{
    /* Whether a backslash carries a `//` comment on depends on the language version, so such text keeps its comments.
     */
    if (!strstr(text, "\\\n"))
        return sc_source_blank_comments(text);
    g_auto(GStrv) parts = g_strsplit(text, "\\\n", -1);
    g_autofree char *joined = g_strjoinv("", parts);
    return g_strjoin("\n", text, joined, NULL);
}

GPtrArray *sc_visible_defines(const char *words, const GPtrArray *defines)
{
    GPtrArray *visible = sc_texts_new();
    g_autoptr(GPtrArray) hidden = g_ptr_array_new();
    g_ptr_array_extend(hidden, (GPtrArray *)defines, NULL, NULL);
    /* The value of a visible define can name another. */
    for (guint next = 0; hidden->len > 0 && next <= visible->len; next++) {
        const char *text = next == 0 ? words : strchr(visible->pdata[next - 1], '=');
        const bool pastes = strstr(text, "##") != NULL;
        for (guint i = hidden->len; i-- > 0;) {
            const char *define = hidden->pdata[i];
            g_autofree char *name = g_strndup(define, strcspn(define, "="));
            if (pastes || sc_find_word(text, name))
                g_ptr_array_add(visible, g_strdup(g_ptr_array_remove_index(hidden, i)));
        }
    }
    sc_texts_sort(visible);
    return visible;
}
