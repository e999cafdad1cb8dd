#include "parsers/shader/front_end.h"

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

GArray *sc_glsl_tokens(const char *preprocessed)
{
    GArray *tokens = g_array_new(false, false, sizeof(ScGlslToken));
    ScGlslToken token = {.line = 1};
    for (token.text = preprocessed; *token.text; token.text += token.length) {
        const char first = *token.text;
        token.length = first == '#' ? (int)strcspn(token.text, "\n") : 1;
        token.line += first == '\n';
        if (first == '#' || g_ascii_isspace(first))
            continue;
        while (is_word_character(first) && is_word_character(token.text[token.length]))
            token.length++;
        g_array_append_val(tokens, token);
    }
    token.length = 0;
    g_array_append_val(tokens, token);
    return tokens;
}

bool sc_glsl_token_is(const ScGlslToken *token, const char *text)
{
    return *token->text == *text && strncmp(token->text, text, (size_t)token->length) == 0 && !text[token->length];
}

bool sc_glsl_token_is_word(const ScGlslToken *token)
{
    return g_ascii_isalpha(*token->text) || *token->text == '_';
}

void sc_glsl_overwrite(char *text, const char *replacement)
{
    while (*replacement)
        *text++ = *replacement++;
}
