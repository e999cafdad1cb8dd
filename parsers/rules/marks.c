/* Comments that silence a rule, or that state what `rules --test` should find. */
#include "shadercost/rule.h"

#include "parsers/source/comments.h"
#include "parsers/source/lexer.h"
#include "shadercost/source.h"

static const char *const kind_words[] = {"ignore", "expect", "never", NULL};

// clang-format off
SC_DEFINE_RECORD(ScMark,
    SC_ENUM(ScMark, kind, kind_words, SC_PLAIN),
    SC_TEXT(ScMark, rule, SC_PLAIN),
    SC_TEXT(ScMark, reason, SC_PLAIN),
    SC_INT(ScMark, line, SC_PLAIN),
    SC_INT(ScMark, code_line, SC_PLAIN));
// clang-format on

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* What follows `word`, or NULL if the text does not start with it. */
static const char *after(const char *at, const char *word)
{
    at = at ? skip_blanks(at) : NULL;
    return at && g_ascii_strncasecmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

/* The rule ids of a comment that starts at `at`, or NULL if it is no mark of this kind. */
static const char *ids_of(const char *at, ScMarkKind kind)
{
    at += strspn(at, "/*");
    if (kind != SC_MARK_IGNORE)
        return after(after(at, kind_words[kind]), ":");
    at = after(after(after(at, "shadercost"), ":"), kind_words[kind]);
    const bool goes_on = at && (g_ascii_isalnum(*at) || ((*at == '-' || *at == '_') && g_ascii_isalpha(at[1])));
    return at && !goes_on ? at + (*at == ':') : NULL;
}

static size_t id_length(const char *at)
{
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || (length > 0 && at[length] && strchr("/-_.", at[length])))
        length++;
    while (length > 0 && !g_ascii_isalnum(at[length - 1]))
        length--;
    return length;
}

static void add_marks(const char *at, ScMarkKind kind, int line, GPtrArray *marks)
{
    const guint first = marks->len;
    for (const char *id = at; id;) {
        id = skip_blanks(id);
        const size_t length = id_length(id);
        /* After a comma, a word without a slash starts the reason. */
        if (marks->len > first && !memchr(id, '/', length))
            break;
        ScMark *mark = SC_NEW(ScMark);
        mark->kind = kind;
        mark->rule = g_strndup(id, length);
        mark->line = line;
        g_ptr_array_add(marks, mark);
        at = id + length;
        id = after(at, ",");
    }
    at += strspn(at, " \t:,-");
    size_t length = 0;
    while (length < 200 && !strchr("\r\n", at[length]) && !g_str_has_prefix(at + length, "*/"))
        length++;
    for (guint i = first; i < marks->len; i++)
        ((ScMark *)marks->pdata[i])->reason = g_strchomp(g_utf8_make_valid(at, (gssize)length));
}

/* So that the second slash of /// does not open the comment again. */
static size_t opener_length(const char *text, const char *code)
{
    size_t length = 0;
    while ((text[length] == '/' || text[length] == '*') && code[length] == ' ')
        length++;
    return length;
}

GPtrArray *sc_marks_parse(const char *text, ScMarkKind kind)
{
    GPtrArray *marks = sc_records_new();
    g_autofree char *lower_case = g_ascii_strdown(text, -1);
    if (!strstr(lower_case, kind_words[kind]))
        return marks;
    g_autofree char *code = sc_source_blank_comments(text);
    g_autoptr(ScComments) comments = sc_comments_new(text);
    guint unplaced = 0;
    bool has_code = false;
    int line = 1;
    for (size_t i = 0; i == 0 || text[i - 1]; i++) {
        const bool opens = text[i] == '/' && code[i] == ' ' && (text[i + 1] == '/' || text[i + 1] == '*');
        const char *ids = opens ? ids_of(text + i, kind) : NULL;
        const char *word = ids ? skip_blanks(text + i + strspn(text + i, "/*")) : NULL;
        if (ids && (kind != SC_MARK_IGNORE || sc_comments_place(comments, word) == SC_WORD_LEADS_COMMENT))
            add_marks(ids, kind, line, marks);
        if (opens)
            i += opener_length(text + i, code + i) - 1;
        has_code |= g_ascii_isgraph(code[i]);
        if (text[i] != '\n' && text[i] != '\0')
            continue;
        for (; has_code && unplaced < marks->len; unplaced++)
            ((ScMark *)marks->pdata[unplaced])->code_line = line;
        has_code = false;
        line++;
    }
    return marks;
}
