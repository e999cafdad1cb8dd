/* Whether a shader leaves one of a library's functions alone. It goes by names, so any mention counts as a call, and
 * whatever it cannot follow counts as running. */
#include "pipeline/fix/candidate.h"

typedef struct {
    char *name;
    const char *start; /* its opening brace */
    const char *end;
    bool is_run;
} Function;

static void function_clear(void *function)
{
    g_free(((Function *)function)->name);
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_')
        length++;
    return length;
}

static void add_words(const char *from, const char *to, GHashTable *words)
{
    for (const char *at = from; at < to; at += MAX(word_length(at), 1)) {
        if (word_length(at) > 0)
            g_hash_table_add(words, g_strndup(at, word_length(at)));
    }
}

/* Lists the bodies, and adds the words of the directives to `mentioned`. False if the braces do not balance. */
static bool find_functions(const char *code, GArray *functions, GHashTable *mentioned)
{
    Function open = {0};
    const char *name = NULL;
    int depth = 0;
    for (const char *at = code; *at && depth >= 0; at += MAX(word_length(at), 1)) {
        const size_t length = word_length(at);
        if (*at == '#') {
            const char *directive = at;
            while (at[1] && (at[1] != '\n' || *at == '\\'))
                at++;
            add_words(directive, at + 1, mentioned);
        } else if (depth == 0 && length > 0 && at[length + strspn(at + length, " \t\n")] == '(') {
            name = at;
        } else if (depth == 0 && *at == ';') {
            name = NULL;
        } else if (*at == '{' && depth++ == 0) {
            open.start = at;
        } else if (*at == '}' && --depth == 0 && name) {
            open = (Function){g_strndup(name, word_length(name)), open.start, at, false};
            g_array_append_val(functions, open);
            name = NULL;
        }
    }
    return depth == 0;
}

static void follow_calls(GArray *functions, GHashTable *mentioned)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (guint i = functions->len; i-- > 0;) {
            Function *function = &g_array_index(functions, Function, i);
            if (function->is_run || !g_hash_table_contains(mentioned, function->name))
                continue;
            add_words(function->start, function->end, mentioned);
            grew = function->is_run = true;
        }
    }
}

/* A global's initialiser can call a function too. */
static void add_initialisers(const char *code, const GArray *functions, GHashTable *mentioned)
{
    const char *from = code;
    for (guint i = 0; i <= functions->len; i++) {
        const Function *function = i < functions->len ? &g_array_index(functions, Function, i) : NULL;
        const char *to = function ? function->start : from + strlen(from);
        for (const char *at = from; (at = memchr(at, '=', (size_t)(to - at)));) {
            const char *end = MIN(at + strcspn(at, ";"), to);
            add_words(at, end, mentioned);
            at = end;
        }
        from = function ? function->end : to;
    }
}

bool sc_line_is_never_run(const char *code, int line, const char *entry_point)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(Function));
    g_array_set_clear_func(functions, function_clear);
    g_autoptr(GHashTable) mentioned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(mentioned, g_strdup("main"));
    if (strstr(code, "##") || (entry_point && strcmp(entry_point, "main") != 0) ||
        !find_functions(code, functions, mentioned))
        return false;
    add_initialisers(code, functions, mentioned);
    follow_calls(functions, mentioned);

    const char *start = code;
    for (int i = 1; i < line && strchr(start, '\n'); i++)
        start = strchr(start, '\n') + 1;
    const char *end = start + strcspn(start, "\n");
    bool has_entry = false;
    bool is_within = false;
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        const bool touches = function->start <= end && start <= function->end;
        if (touches && function->is_run)
            return false;
        has_entry |= strcmp(function->name, "main") == 0;
        is_within |= touches;
    }
    return has_entry && is_within;
}
