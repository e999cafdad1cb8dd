/* The permutations that a file declares or implies: named modes, and switches with a default. Any of a file's dozens of
 * switches may be set at run time, so each mode is costed with the defaults, and with each switch flipped alone. */
#include "pipeline/01-discover/finder.h"

/* The `NAME = VALUE` lines of a section, as ScEntry. */
static GPtrArray *entries_in(const ScTextRule *section, const char *words)
{
    GPtrArray *entries = sc_records_new();
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *body =
        section && g_regex_match(section->regex, words, 0, &match) ? g_match_info_fetch(match, 1) : g_strdup("");
    for (char *line = body, *end = NULL; *line; line = end) {
        end = line + strcspn(line, "\n");
        if (*end)
            *end++ = '\0';
        const size_t length = sc_identifier_length(g_strchug(line));
        char *equals = line + length + strspn(line + length, " \t");
        if (length == 0 || *equals != '=')
            continue;
        ScEntry *entry = SC_NEW(ScEntry);
        entry->name = g_strndup(line, length);
        sc_texts_add(entry->values, g_strstrip(equals + 1));
        g_ptr_array_add(entries, entry);
    }
    return entries;
}

/* The macros that the text tests and does not define, as ScEntry. It stops once there are too many. */
static GPtrArray *tested_switches(const ScTextRule *test, const char *words)
{
    GPtrArray *entries = sc_records_new();
    g_autoptr(GHashTable) seen = sc_name_set_new();
    for (const char *at = words; (at = sc_find_word(at, "define"));) {
        at += strlen("define");
        at += strspn(at, " \t");
        g_hash_table_add(seen, g_strndup(at, sc_identifier_length(at)));
    }
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(test->regex, words, 0, &match);
    for (; g_match_info_matches(match) && entries->len <= SC_MAX_SWITCHES; g_match_info_next(match, NULL)) {
        if (!g_hash_table_add(seen, g_match_info_fetch(match, 1)))
            continue;
        ScEntry *entry = SC_NEW(ScEntry);
        entry->name = g_match_info_fetch(match, 1);
        sc_texts_add(entry->values, "false");
        g_ptr_array_add(entries, entry);
    }
    return entries;
}

static bool has_define(const GPtrArray *defines, const char *name)
{
    SC_EACH (const char, define, defines) {
        if (g_str_has_prefix(define, name) && define[strlen(name)] == '=')
            return true;
    }
    return false;
}

/* The text is `#define A \n#define B 2`, perhaps as a quoted string and a semicolon. */
static void add_mode(ScChoice *choice, const ScEntry *mode)
{
    g_auto(GStrv) parts = g_strsplit(mode->values->pdata[0], "#define", -1);
    for (char **part = parts + (*parts != NULL); *part; part++) {
        char *text = g_strchug(*part);
        text[strcspn(text, "\\\";")] = '\0';
        g_autofree char *name = g_strndup(text, sc_identifier_length(text));
        const char *value = g_strstrip(text + strlen(name));
        if (*name && !has_define(choice->defines, name))
            g_ptr_array_add(choice->defines, g_strjoin("=", name, *value ? value : "1", NULL));
    }
}

static bool is_on(const ScEntry *option)
{
    return g_ascii_strcasecmp(option->values->pdata[0], "true") == 0;
}

/* `mode` and `flipped` may be NULL. */
static ScChoice *choice_of(const ScChoice *base, const ScEntry *mode, const GPtrArray *switches, const ScEntry *flipped)
{
    ScChoice *choice = sc_clone(base);
    choice->is_tentative = flipped != NULL;
    g_autoptr(GString) label = g_string_new(NULL);
    if (mode) {
        g_string_append_printf(label, "mode=%s ", mode->name);
        add_mode(choice, mode);
    }
    if (flipped)
        g_string_append_printf(label, "%s=%s ", flipped->name, is_on(flipped) ? "false" : "true");
    SC_EACH (const ScEntry, option, switches) {
        if (is_on(option) != (option == flipped) && !has_define(choice->defines, option->name))
            g_ptr_array_add(choice->defines, g_strconcat(option->name, "=1", NULL));
    }
    sc_set_text(&choice->label, g_strchomp(g_string_append(label, base->label)->str));
    return choice;
}

/* What the config says of a macro is the last word on it. */
static bool is_configured(const ScShaderSet *set, const char *name)
{
    bool is_named = sc_entry_find(set->defines, name) || sc_entry_find(set->permutations, name);
    SC_EACH (const ScDefineSet, variant, set->variants)
        is_named |= sc_entry_find(variant->values, name) != NULL;
    return is_named;
}

GPtrArray *sc_declared_choices(const ScFinder *finder, const ScPreset *preset, const char *words)
{
    g_autoptr(GPtrArray) modes = entries_in(preset->mode_section, words);
    g_autoptr(GPtrArray) declared = entries_in(preset->switch_section, words);
    const bool is_undeclared = preset->tested_switch && modes->len + declared->len + finder->set->variants->len == 0;
    if (is_undeclared)
        g_ptr_array_extend_and_steal(declared, tested_switches(preset->tested_switch, words));
    g_autoptr(GPtrArray) switches = g_ptr_array_new();
    SC_EACH (ScEntry, option, declared) {
        if (!is_configured(finder->set, option->name) && !sc_entry_find(preset->settings->defines, option->name))
            g_ptr_array_add(switches, option);
    }
    const guint flips = finder->set->variants->len > 0 ? 0 : switches->len;
    if (switches->len > SC_MAX_SWITCHES ||
        (double)MAX(modes->len, 1) * (flips + 1) * finder->choices->len > SC_MAX_PERMUTATIONS)
        return NULL;
    GPtrArray *choices = sc_records_new();
    SC_EACH (const ScChoice, base, finder->choices) {
        for (guint mode = 0; mode < MAX(modes->len, 1); mode++) {
            for (guint flip = 0; flip <= flips; flip++) {
                ScChoice *choice = choice_of(base, modes->len ? modes->pdata[mode] : NULL, switches,
                                             flip ? switches->pdata[flip - 1] : NULL);
                choice->may_need_switch = is_undeclared && flip == 0 && flips > 0;
                g_ptr_array_add(choices, choice);
            }
        }
    }
    return choices;
}
