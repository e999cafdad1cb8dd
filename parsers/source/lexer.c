#include "parsers/source/lexer.h"

bool sc_is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

size_t sc_identifier_length(const char *text)
{
    size_t length = 0;
    while (sc_is_word_character(text[length]))
        length++;
    return length;
}

const char *sc_find_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word)) {
        if ((at == text || !sc_is_word_character(at[-1])) && !sc_is_word_character(at[length]))
            return at;
    }
    return NULL;
}

/* The line break that no backslash continues. */
static const char *end_of_line_comment(const char *at)
{
    for (bool continued = false; *at && (*at != '\n' || continued); at++)
        continued = *at == '\\' || (continued && *at == '\r');
    return at;
}

const char *sc_find_comment(const char *text, const char **end)
{
    for (const char *at = strpbrk(text, "/\""); at; at = strpbrk(at, "/\"")) {
        if (*at == '"') {
            at += 1 + strcspn(at + 1, "\"\n");
            at += *at == '"';
        } else if (at[1] == '/') {
            *end = end_of_line_comment(at);
            return at;
        } else if (at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            *end = close ? close + 2 : at + strlen(at);
            return at;
        } else {
            at++;
        }
    }
    return NULL;
}

char *sc_source_blank_comments(const char *text)
{
    char *copy = g_strdup(text);
    for (const char *end = text, *at; (at = sc_find_comment(end, &end));) {
        for (; at < end; at++)
            copy[at - text] = *at == '\n' ? '\n' : ' ';
    }
    return copy;
}

bool sc_token_is(const ScToken *token, const char *text)
{
    return token->text[0] == text[0] && strncmp(token->text, text, (size_t)token->length) == 0 && !text[token->length];
}

bool sc_token_in(const ScToken *token, const char *words)
{
    const size_t length = (size_t)token->length;
    for (const char *at = length ? strchr(words, token->text[0]) : NULL; at; at = strchr(at + 1, token->text[0])) {
        if ((at == words || at[-1] == ' ') && strncmp(at, token->text, length) == 0 &&
            (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

guint sc_token_hash(const void *token)
{
    const ScToken *word = token;
    guint hash = 0;
    for (int i = 0; i < word->length; i++)
        hash = hash * 31 + (guchar)word->text[i];
    return hash;
}

gboolean sc_token_equal(const void *a, const void *b)
{
    const ScToken *x = a, *y = b;
    return x->length == y->length && memcmp(x->text, y->text, (size_t)x->length) == 0;
}

static const char *skip_number(const char *at)
{
    const bool is_hex = g_ascii_tolower(at[1]) == 'x';
    for (at++; g_ascii_isalnum(*at) || *at == '.' ||
               ((*at == '+' || *at == '-') && !is_hex && g_ascii_tolower(at[-1]) == 'e');)
        at++;
    return at;
}

static const char *skip_mark(const char *at)
{
    if (at[1] == at[0] && strchr("+-<>&|^", at[0]))
        return at + (at[2] == '=' && (at[0] == '<' || at[0] == '>') ? 3 : 2);
    return at + (at[1] == '=' && strchr("+-*/%<>=!&|^", at[0]) ? 2 : 1);
}

/* Only debugPrintfEXT() takes one. */
static const char *skip_string(const char *at)
{
    at += 1 + strcspn(at + 1, "\"\n");
    return at + (*at == '"');
}

/* The line break that ends the line at `at` and its continuations, or the end of the text. */
static const char *logical_end(const char *at, int *line)
{
    const char *end = at + strcspn(at, "\n");
    for (; *end && end > at && end[-1] == '\\'; ++*line)
        end += 1 + strcspn(end + 1, "\n");
    return end;
}

ScToken sc_lexer_next(ScLexer *lexer)
{
    while (g_ascii_isspace(*lexer->at) || *lexer->at == '\v')
        lexer->line += *lexer->at++ == '\n';
    const char *at = lexer->at;
    ScToken token = {SC_TOKEN_MARK, at, 0, lexer->line, SC_UNKNOWN, SC_UNKNOWN, false, false, false};
    if (!*at) {
        token.kind = SC_TOKEN_END;
        token.line = G_MAXINT;
    } else if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]))) {
        token.kind = SC_TOKEN_NUMBER;
        lexer->at = skip_number(at);
    } else if (sc_is_word_character(*at)) {
        token.kind = SC_TOKEN_WORD;
        lexer->at += sc_identifier_length(at);
    } else if (*at == '"') {
        token.kind = SC_TOKEN_STRING;
        lexer->at = skip_string(at);
    } else if (*at == '#') {
        token.kind = SC_TOKEN_DIRECTIVE;
        lexer->at = logical_end(at, &lexer->line);
    } else {
        lexer->at = skip_mark(at);
    }
    token.length = (int)(lexer->at - at);
    return token;
}

void sc_lexer_skip_line(ScLexer *lexer, const ScToken *token)
{
    lexer->line = token->line;
    lexer->at = logical_end(token->text, &lexer->line);
}

ScLexer sc_lexer_within(const ScToken *directive)
{
    return (ScLexer){directive->text + 1, directive->line};
}

GArray *sc_lex(const char *code, GArray *directives)
{
    GArray *tokens = g_array_sized_new(FALSE, FALSE, sizeof(ScToken), (guint)(strlen(code) / 4));
    ScLexer lexer = {code, 1};
    ScToken token;
    do {
        token = sc_lexer_next(&lexer);
        GArray *list = token.kind == SC_TOKEN_DIRECTIVE ? directives : tokens;
        if (list)
            g_array_append_val(list, token);
    } while (token.kind != SC_TOKEN_END);
    return tokens;
}
