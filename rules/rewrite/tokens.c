#include "rules/rewrite/tokens.h"

#include "shadercost/source.h"

typedef struct {
    ScToken name;
    int definitions;
    bool takes_arguments;
} Macro;

/* A stretch of one line's tokens. */
typedef struct {
    ScToken *at;
    ScToken *end;
} Run;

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

static const char *skip_word(const char *at)
{
    while (g_ascii_isalnum(*at) || *at == '_')
        at++;
    return at;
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

static ScToken read_token(const char *at, int line)
{
    ScToken token = {SC_TOKEN_MARK, at, 0, line, SC_UNKNOWN, SC_UNKNOWN, false, false, false};
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]))) {
        token.kind = SC_TOKEN_NUMBER;
        token.length = (int)(skip_number(at) - at);
    } else if (*at == '"') {
        token.kind = SC_TOKEN_STRING;
        token.length = (int)(skip_string(at) - at);
    } else if (skip_word(at) != at) {
        token.kind = SC_TOKEN_WORD;
        token.length = (int)(skip_word(at) - at);
    } else {
        token.length = (int)(skip_mark(at) - at);
    }
    return token;
}

static void note_definition(const char *directive, GHashTable *macros)
{
    const char *at = directive + 1 + strspn(directive + 1, " \t");
    if (!g_str_has_prefix(at, "define"))
        return;
    at += strlen("define");
    at += strspn(at, " \t");
    const ScToken name = {.text = at, .length = (int)(skip_word(at) - at)};
    Macro *macro = g_hash_table_lookup(macros, &name);
    if (!macro) {
        macro = g_new0(Macro, 1);
        macro->name = name;
        g_hash_table_add(macros, macro);
    }
    macro->definitions++;
    macro->takes_arguments |= at[name.length] == '(';
}

/* `text` has no comments. `macros` and `directives` may both be NULL. */
static GArray *scan(const char *text, GHashTable *macros, GArray *directives)
{
    GArray *list = g_array_sized_new(FALSE, FALSE, sizeof(ScToken), (guint)(strlen(text) / 4));
    int line = 1;
    for (const char *at = text; *at;) {
        if (g_ascii_isspace(*at)) {
            line += *at++ == '\n';
        } else if (*at == '#') {
            if (macros) {
                note_definition(at, macros);
                g_array_append_val(directives, line);
            }
            for (at += strcspn(at, "\n"); *at && at[-1] == '\\'; line++)
                at += 1 + strcspn(at + 1, "\n");
        } else {
            const ScToken token = read_token(at, line);
            g_array_append_val(list, token);
            at += token.length;
        }
    }
    const ScToken end = {SC_TOKEN_END, "", 0, G_MAXINT, SC_UNKNOWN, SC_UNKNOWN, false, false, false};
    return g_array_append_val(list, end);
}

static int nesting(const ScToken *token)
{
    if (token->kind != SC_TOKEN_MARK)
        return 0;
    return (strchr("([{", token->text[0]) != NULL) - (strchr(")]}", token->text[0]) != NULL);
}

static bool is_macro_call(const Run *written, GHashTable *macros)
{
    if (written->at->kind != SC_TOKEN_WORD || written->at + 1 == written->end || !sc_token_is(written->at + 1, "("))
        return false;
    const Macro *macro = g_hash_table_lookup(macros, written->at);
    return macro && macro->takes_arguments;
}

/* Steps over one use of a macro, and says whether it has several definitions. */
static bool skip_macro(Run *written, GHashTable *macros)
{
    const Macro *macro = g_hash_table_lookup(macros, written->at);
    const bool has_arguments = is_macro_call(written, macros);
    written->at++;
    for (int depth = 0; has_arguments && written->at < written->end;) {
        depth += nesting(written->at++);
        if (depth == 0)
            break;
    }
    return macro && macro->definitions > 1;
}

/* Takes from `seen` the tokens of the macro at the head of `written`. Returns how many are outside brackets. */
static int place_expansion(Run *seen, Run *written, const char *text, GHashTable *macros)
{
    const char *start = written->at->text;
    const bool is_unsettled = skip_macro(written, macros);
    ScToken *first = seen->at;
    int outer = 0;
    for (int depth = 0; seen->at < seen->end; seen->at++) {
        if (depth == 0 && written->at < written->end && sc_token_equal(seen->at, written->at))
            break;
        outer += depth == 0 && nesting(seen->at) == 0;
        depth += nesting(seen->at);
        seen->at->is_unsettled = is_unsettled;
    }
    if (seen->at > first) {
        first->start = (int)(start - text);
        seen->at[-1].end = (int)(written->at[-1].text - text) + written->at[-1].length;
    }
    seen->at->follows_macro = true;
    seen->at->is_unsettled = is_unsettled && seen->at == first;
    return outer;
}

/* False if the two versions of the line cannot be matched, or could be in more than one way. */
static bool place_line(Run seen, Run written, const char *text, GHashTable *macros)
{
    int expansions = 0, widest = 0;
    while (written.at < written.end) {
        if (seen.at < seen.end && sc_token_equal(seen.at, written.at) && !is_macro_call(&written, macros)) {
            seen.at->start = (int)(written.at++->text - text);
            seen.at->end = seen.at->start + seen.at->length;
            seen.at++->is_written = true;
        } else if (written.at->kind == SC_TOKEN_WORD) {
            const int outer = place_expansion(&seen, &written, text, macros);
            widest = MAX(widest, outer);
            expansions++;
        } else {
            return false;
        }
    }
    return seen.at == seen.end && (expansions < 2 || widest < 2);
}

static Run take_line(ScToken **at, int line)
{
    while ((*at)->line < line)
        ++*at;
    Run run = {*at, *at};
    while (run.end->line == line)
        run.end++;
    *at = run.end;
    return run;
}

static void place_tokens(ScTokens *tokens)
{
    g_autofree char *text = sc_source_blank_comments(tokens->source);
    g_autoptr(GHashTable) macros = g_hash_table_new_full(sc_token_hash, sc_token_equal, g_free, NULL);
    g_autoptr(GArray) list = scan(text, macros, tokens->directives);
    ScToken *written = &g_array_index(list, ScToken, 0);
    for (ScToken *seen = &g_array_index(tokens->list, ScToken, 0); seen->kind != SC_TOKEN_END;) {
        const int line = seen->line;
        const Run run = take_line(&seen, line);
        if (place_line(run, take_line(&written, line), text, macros))
            continue;
        /* What comes before the line's first macro is placed all the same. */
        ScToken *token = run.at;
        while (token < run.end && token->is_written && !token->follows_macro)
            token++;
        for (; token < run.end; token++) {
            token->start = token->end = SC_UNKNOWN;
            token->is_written = false;
            token->is_unsettled = true;
        }
    }
}

ScTokens *sc_tokens_new(const char *source, const char *preprocessed)
{
    ScTokens *tokens = g_new(ScTokens, 1);
    *tokens = (ScTokens){source, scan(preprocessed, NULL, NULL), g_array_new(FALSE, FALSE, sizeof(int)),
                         g_array_new(FALSE, FALSE, sizeof(int))};
    int start = 0;
    g_array_append_val(tokens->line_starts, start);
    while (source[start]) {
        start += (int)strcspn(source + start, "\n");
        start += source[start] == '\n';
        g_array_append_val(tokens->line_starts, start);
    }
    place_tokens(tokens);
    return tokens;
}

void sc_tokens_free(ScTokens *tokens)
{
    g_array_unref(tokens->list);
    g_array_unref(tokens->line_starts);
    g_array_unref(tokens->directives);
    g_free(tokens);
}

int sc_tokens_line_start(const ScTokens *tokens, int line)
{
    return g_array_index(tokens->line_starts, int, CLAMP(line, 1, (int)tokens->line_starts->len) - 1);
}

bool sc_tokens_have_directive(const ScTokens *tokens, int first_line, int last_line)
{
    for (guint i = 0; i < tokens->directives->len; i++) {
        const int line = g_array_index(tokens->directives, int, i);
        if (line >= first_line)
            return line <= last_line;
    }
    return false;
}
