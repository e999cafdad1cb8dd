/* Which uniforms a file may declare, read without compiling it. A uniform must keep one precision across stages, so
 * naming too many is safe and missing one is not. A macro can hide the word `uniform`, so every name that is declared
 * outside a function counts, unless it is plainly an input, an output or a constant. */
#include "shadercost/rule.h"

#include "shadercost/finding.h"
#include "shadercost/source.h"

typedef struct {
    GPtrArray *names;
    guint committed; /* the names after these belong to the statement being read */
    int braces;      /* inside a block or a struct */
    int body_braces; /* inside a function */
    bool is_other;   /* the statement declares no uniform */
    char last;       /* the previous token's first byte */
} Reader;

static bool is_word(const char *at, size_t length, const char *word)
{
    return *at == *word && strncmp(at, word, length) == 0 && word[length] == '\0';
}

static void read_word(Reader *reader, const char *at, size_t length)
{
    static const char *const others[] = {"in", "out", "attribute", "varying", "const", "precision", "buffer", "shared"};
    /* Branches of an #if can unbalance the braces. */
    if (is_word(at, length, "uniform")) {
        reader->body_braces = 0;
        reader->is_other = false;
    }
    if (reader->body_braces > 0)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        reader->is_other |= is_word(at, length, others[i]);
    const char follower = at[length + strspn(at + length, " \t\r\n")];
    if (!reader->is_other && follower && strchr(";,[={)", follower))
        g_ptr_array_add(reader->names, g_strndup(at, length));
}

static void read_sign(Reader *reader, char sign)
{
    if (reader->body_braces > 0) {
        reader->body_braces += (sign == '{') - (sign == '}');
    } else if (sign == '{' && reader->last == ')') {
        g_ptr_array_set_size(reader->names, (int)reader->committed);
        reader->body_braces = 1;
        reader->is_other = false;
    } else if (sign == '{' || sign == '}') {
        reader->braces = MAX(reader->braces + (sign == '{' ? 1 : -1), 0);
    } else if (sign == ';' || sign == '\n') {
        reader->committed = reader->names->len;
        reader->is_other &= reader->braces > 0 || sign == '\n';
    }
}

/* In a function only braces, directives and a line that starts with `uniform` matter. */
static const char *skip_statements(const char *at)
{
    at += strcspn(at, "{}#\n");
    return at + strspn(at, " \t\n");
}

GPtrArray *sc_uniform_names(const char *text)
{
    g_autofree char *code = sc_source_blank_comments(text);
    Reader reader = {.names = sc_texts_new()};
    for (const char *at = code; *at;) {
        size_t length = 0;
        while (g_ascii_isalnum(at[length]) || at[length] == '_')
            length++;
        if (length > 0 && !g_ascii_isdigit(*at))
            read_word(&reader, at, length);
        else if (*at == '#' && !g_strstr_len(at, (gssize)strcspn(at, "\n"), "uniform"))
            length = strcspn(at, "\n");
        else if (length == 0 && *at != ' ')
            read_sign(&reader, *at);
        if (!g_ascii_isspace(*at) && *at != '#')
            reader.last = *at;
        at += MAX(length, 1);
        if (reader.body_braces > 0)
            at = skip_statements(at);
    }
    sc_texts_sort(reader.names);
    for (guint i = reader.names->len; i-- > 1;) {
        if (strcmp(reader.names->pdata[i], reader.names->pdata[i - 1]) == 0)
            g_ptr_array_add(reader.names, g_strconcat(reader.names->pdata[i], SC_DECLARED_AGAIN, NULL));
    }
    sc_texts_make_set(reader.names);
    return reader.names;
}
