/* Messages with {expressions} in them. */
#include "parsers/rules/expression.h"

static void phrase_free(void *data)
{
    ScPhrase *phrase = data;
    g_free(phrase->text);
    sc_expression_free(phrase->value);
    g_free(phrase);
}

/* Up to the next lone opening brace. */
static char *parse_fixed(const char **at)
{
    GString *fixed = g_string_new(NULL);
    for (const char *c = *at; *c && (*c != '{' || c[1] == '{'); *at = ++c) {
        g_string_append_c(fixed, *c);
        c += (*c == '{' || *c == '}') && c[1] == *c;
    }
    return g_string_free(fixed, FALSE);
}

/* ":.1", ":%" or ":.1%". */
static const char *parse_format(const char *at, ScPhrase *phrase)
{
    if (*at != ':' || phrase->value->type != SC_SORT_NUMBER)
        return at;
    at++;
    if (*at == '.' && g_ascii_isdigit(at[1])) {
        phrase->decimals = g_ascii_digit_value(at[1]);
        at += 2;
    }
    phrase->as_percent = *at == '%';
    return at + phrase->as_percent;
}

GPtrArray *sc_template_parse(const char *text, const ScBinder *binder, GError **error)
{
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(phrase_free);
    for (const char *at = text; *at; at++) {
        ScPhrase *phrase = g_new0(ScPhrase, 1);
        g_ptr_array_add(phrases, phrase);
        phrase->decimals = SC_UNKNOWN;
        phrase->text = parse_fixed(&at);
        if (!*at)
            break;
        at++;
        phrase->value = sc_expression_parse_part(text, &at, binder, error);
        if (!phrase->value)
            return NULL;
        at = parse_format(at, phrase);
        if (*at != '}') {
            sc_fail(error, "at character %td: expected \"}\", as in {cycles} or {cycles:.1}; write {{ for a brace",
                    at - text + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&phrases);
}
