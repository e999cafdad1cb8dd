/* Messages and small string helpers. */
#include "base/text/text.h"

#include <stdlib.h>

enum { NAMES_SHOWN = 5 };

GQuark sc_error_quark(void)
{
    return g_quark_from_static_string("shadercost");
}

bool sc_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SC_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

bool sc_is_control(gunichar c)
{
    const bool is_direction_mark = c == 0x061c || c == 0x200e || c == 0x200f;
    const bool reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || is_direction_mark || reorders;
}

char *sc_printable(const char *raw)
{
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    GString *shown = g_string_sized_new(strlen(text));
    bool starts_line = true;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool starts_command =
            (starts_line && strncmp(at, "::", 2) == 0) || strncmp(at, "##[", 3) == 0 || strncmp(at, "##vso[", 6) == 0;
        if (starts_command || (sc_is_control(c) && c != '\n' && c != '\t'))
            g_string_append_printf(shown, c > 0xff ? "\\u%04x" : "\\x%02x", c);
        else
            g_string_append_unichar(shown, c);
        starts_line = c == '\n' || (starts_line && g_unichar_isspace(c));
    }
    return g_string_free(shown, FALSE);
}

void sc_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown = sc_printable(text);
    fprintf(stderr, "shadercost: %s\n", shown);
    fflush(stderr);
}

/* Edit distance, with a swap of neighbours as one edit and case ignored. */
static size_t distance(const char *a, const char *b)
{
    enum { LONGEST = 64 };
    const size_t rows = strlen(a);
    const size_t columns = strlen(b);
    if (rows >= LONGEST || columns >= LONGEST)
        return LONGEST;
    size_t d[LONGEST][LONGEST];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            const size_t change = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            const size_t gap = MIN(d[i - 1][j], d[i][j - 1]) + 1;
            d[i][j] = MIN(gap, d[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = MIN(d[i][j], d[i - 2][j - 2] + 1);
        }
    }
    return d[rows][columns];
}

char *sc_suggest(const char *word, const char *const *known)
{
    const size_t length = strlen(word);
    const char *nearest = NULL;
    size_t least = length / 3 + 2;
    for (const char *const *candidate = known; *candidate; candidate++) {
        const size_t edits = length > 2 && strstr(*candidate, word) ? 1 : distance(word, *candidate);
        if (edits < least) {
            least = edits;
            nearest = *candidate;
        }
    }
    if (nearest)
        return g_strdup_printf("; did you mean \"%s\"?", nearest);
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    return g_strdup_printf("; expected one of %s", all);
}

int sc_word_index(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++) {
        if (g_ascii_strcasecmp(word, words[i]) == 0)
            return i;
    }
    return -1;
}

int sc_truth_of_word(const char *word)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    return sc_word_index(word, words) % 2;
}

const char *sc_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

void sc_set_text(char **slot, const char *text)
{
    char *copy = g_strdup(text);
    g_free(*slot);
    *slot = copy;
}

GPtrArray *sc_texts_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void sc_texts_add_all(GPtrArray *texts, const GPtrArray *others)
{
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (char, text, texts)
        g_hash_table_add(present, text);
    SC_EACH (char, text, others) {
        if (g_hash_table_add(present, text))
            g_ptr_array_add(texts, g_strdup(text));
    }
}

bool sc_texts_has(const GPtrArray *texts, const char *text)
{
    SC_EACH (const char, item, texts) {
        if (g_strcmp0(item, text) == 0)
            return true;
    }
    return false;
}

void sc_texts_add(GPtrArray *texts, const char *text)
{
    if (!sc_texts_has(texts, text))
        g_ptr_array_add(texts, g_strdup(text));
}

static int compare_texts(const void *a, const void *b)
{
    return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

void sc_texts_sort(GPtrArray *texts)
{
    g_ptr_array_sort(texts, compare_texts);
}

char *sc_texts_join(const GPtrArray *texts, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < texts->len; i++) {
        if (i > 0)
            g_string_append(joined, separator);
        g_string_append(joined, texts->pdata[i]);
    }
    return g_string_free(joined, FALSE);
}

void sc_shell_append(GString *command, const char *word)
{
    bool is_plain = *word;
    for (const char *at = word; *at && is_plain; at++)
        is_plain = g_ascii_isalnum(*at) || strchr("_-+=./,:", *at);
    g_autofree char *quoted = is_plain ? NULL : g_shell_quote(word);
    if (command->len > 0)
        g_string_append_c(command, ' ');
    g_string_append(command, is_plain ? word : quoted);
}

void sc_texts_make_set(GPtrArray *texts)
{
    if (texts->len < 2)
        return;
    sc_texts_sort(texts);
    guint kept = 0;
    for (guint i = 0; i < texts->len; i++) {
        char *text = g_steal_pointer(&texts->pdata[i]);
        if (kept > 0 && strcmp(text, texts->pdata[kept - 1]) == 0)
            g_free(text);
        else
            texts->pdata[kept++] = text;
    }
    g_ptr_array_set_size(texts, (int)kept);
}

static int compare_set_members(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool sc_texts_set_has(const GPtrArray *sorted, const char *text)
{
    return sorted->len > 0 && bsearch(&text, sorted->pdata, sorted->len, sizeof text, compare_set_members);
}

static int folded(char c)
{
    return c == ' ' ? '-' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool sc_names_equal(const char *a, const char *b)
{
    while (*a && (*a == *b || folded(*a) == folded(*b))) {
        a++;
        b++;
    }
    return *a == '\0' && *b == '\0';
}

void sc_notice(GPtrArray *notices, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sc_texts_add(notices, text);
}

char *sc_name_some(const GPtrArray *names)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, NAMES_SHOWN); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_SHOWN)
        g_string_append_printf(text, " and %u more", names->len - NAMES_SHOWN);
    return g_string_free(text, FALSE);
}

GHashTable *sc_name_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

GHashTable *sc_name_map_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

GHashTable *sc_lists_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

void sc_list_under(GHashTable *lists, char *key, void *item)
{
    GPtrArray *list = g_hash_table_lookup(lists, key);
    if (list)
        g_free(key);
    else
        g_hash_table_insert(lists, key, list = g_ptr_array_new());
    g_ptr_array_add(list, item);
}
