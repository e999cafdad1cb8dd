#include "shadercost/preset.h"

#include "base/files/files.h"
#include "base/platform/threads.h"
#include "base/records/yaml.h"

// clang-format off
SC_DEFINE_RECORD(ScTextRule,
    SC_TEXT(ScTextRule, find, SC_REQUIRED),
    SC_TEXT(ScTextRule, unless, SC_PLAIN),
    SC_TEXT(ScTextRule, replace, SC_PLAIN),
    SC_TEXT(ScTextRule, reason, SC_PLAIN),
    SC_TEXT(ScTextRule, header, SC_PLAIN));

SC_DEFINE_RECORD(ScPreset,
    SC_TEXT(ScPreset, name, SC_INTERNAL),
    SC_TEXTS(ScPreset, extensions, SC_REQUIRED),
    SC_RECORD(ScPreset, sign, ScTextRule, SC_PLAIN),
    SC_TEXT(ScPreset, beside, SC_PLAIN),
    SC_TEXT(ScPreset, advice, SC_PLAIN),
    SC_BOOL(ScPreset, is_automatic, SC_PLAIN),
    SC_BOOL(ScPreset, reads_includes, SC_PLAIN),
    SC_TEXTS(ScPreset, libraries, SC_PLAIN),
    SC_TEXT(ScPreset, absorbs, SC_PLAIN),
    SC_RECORD(ScPreset, settings, ScShaderSet, SC_PLAIN),
    SC_ENUM(ScPreset, language, sc_language_words, SC_PLAIN),
    SC_MAP(ScPreset, stage_names, SC_PLAIN),
    SC_MAP(ScPreset, stage_flags, SC_PLAIN),
    SC_RECORDS(ScPreset, skips, ScTextRule, SC_PLAIN),
    SC_RECORD(ScPreset, whole, ScTextRule, SC_PLAIN),
    SC_RECORDS(ScPreset, rewrites, ScTextRule, SC_PLAIN),
    SC_BOOL(ScPreset, includes_once, SC_PLAIN),
    SC_MAP(ScPreset, headers, SC_PLAIN),
    SC_RECORDS(ScPreset, file_headers, ScTextRule, SC_PLAIN),
    SC_TEXT(ScPreset, footer, SC_PLAIN),
    SC_RECORD(ScPreset, mode_section, ScTextRule, SC_PLAIN),
    SC_RECORD(ScPreset, switch_section, ScTextRule, SC_PLAIN),
    SC_RECORD(ScPreset, tested_switch, ScTextRule, SC_PLAIN),
    SC_TEXT(ScPreset, scripts, SC_PLAIN),
    SC_TEXTS(ScPreset, find_tools, SC_PLAIN),
    SC_TEXT(ScPreset, needs, SC_PLAIN),
    SC_TEXTS(ScPreset, nearest_files, SC_PLAIN));
// clang-format on

/* By default a byte 0x85, which many UTF-8 characters have, would end a line. */
static GRegex *compile_pattern(const ScTextRule *rule, const char *pattern)
{
    g_autoptr(GError) error = NULL;
    GRegex *regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF, 0, &error);
    if (!regex)
        g_error("%s: %s", sc_place(rule, NULL), error->message);
    return regex;
}

static void compile_rule(ScTextRule *rule)
{
    if (rule)
        rule->regex = compile_pattern(rule, rule->find);
    if (rule && rule->unless)
        rule->unless_regex = compile_pattern(rule, rule->unless);
}

/* The files are part of the program, so a fault in one is a bug. */
static ScPreset *load(const char *path)
{
    g_autoptr(GError) error = NULL;
    ScPreset *preset = sc_yaml_parse(&ScPreset_type, sc_resource(path), strlen(sc_resource(path)), path, &error);
    if (!preset)
        g_error("%s", error->message);
    preset->name = g_path_get_basename(path);
    preset->name[strcspn(preset->name, ".")] = '\0';
    compile_rule(preset->sign);
    compile_rule(preset->whole);
    compile_rule(preset->mode_section);
    compile_rule(preset->switch_section);
    compile_rule(preset->tested_switch);
    SC_EACH (ScTextRule, rule, preset->file_headers)
        compile_rule(rule);
    SC_EACH (ScTextRule, rule, preset->skips)
        compile_rule(rule);
    SC_EACH (ScTextRule, rule, preset->rewrites)
        compile_rule(rule);
    return preset;
}

const GPtrArray *sc_presets(void)
{
    static GPtrArray *presets;
    static ScMutex lock = SC_MUTEX_INIT;
    SC_HOLD(&lock);
    if (!presets) {
        presets = sc_records_new();
        g_autoptr(GPtrArray) paths = sc_resource_list("parsers/presets");
        SC_EACH (const char, path, paths)
            g_ptr_array_add(presets, load(path));
    }
    return presets;
}

const ScPreset *sc_preset_find(const char *name)
{
    for (guint i = 0; name && i < sc_presets()->len; i++) {
        const ScPreset *preset = sc_presets()->pdata[i];
        if (preset->settings && g_ascii_strcasecmp(preset->name, name) == 0)
            return preset;
    }
    return NULL;
}

static bool refuse_name(const char *name, const ScShaderSet *set, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SC_EACH (const ScPreset, preset, sc_presets()) {
        if (preset->settings)
            g_ptr_array_add(names, preset->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion = sc_suggest(name, (const char *const *)names->pdata);
    return sc_fail(error, "%s: unknown preset \"%s\"%s", set->preset ? sc_place(set, "preset") : "--preset", name,
                   suggestion);
}

bool sc_preset_apply(const char *name, ScShaderSet *set, GError **error)
{
    const ScPreset *preset = sc_preset_find(name);
    if (!preset)
        return refuse_name(name, set, error);
    const ScShaderSet *settings = preset->settings;
    sc_set_text(&set->preset, preset->name);
    set->api = set->api ? set->api : settings->api;
    set->stage = set->stage ? set->stage : settings->stage;
    if (!set->default_version)
        set->default_version = g_strdup(settings->default_version);
    if (!set->prepare && settings->prepare)
        set->prepare = sc_clone(settings->prepare);
    SC_EACH (const ScEntry, entry, settings->stages)
        g_ptr_array_add(set->stages, sc_ref(entry));
    return true;
}

bool sc_preset_has_extension(const ScPreset *preset, const char *path)
{
    const char *dot = strrchr(path, '.');
    SC_EACH (const char, extension, preset->extensions) {
        if (dot && g_ascii_strcasecmp(dot, extension) == 0)
            return true;
    }
    return false;
}

bool sc_text_rule_finds(const ScTextRule *rule, const char *text)
{
    return !(rule->unless && g_regex_match(rule->unless_regex, text, 0, NULL)) &&
           g_regex_match(rule->regex, text, 0, NULL);
}

char *sc_preset_header(const ScPreset *preset, const char *words)
{
    GString *text = g_string_new(NULL);
    SC_EACH (const ScTextRule, rule, preset->file_headers) {
        if (sc_text_rule_finds(rule, words))
            g_string_append(text, rule->header);
    }
    return g_string_free(text, FALSE);
}

static gboolean replace_keeping_lines(const GMatchInfo *match, GString *out, void *rule)
{
    g_autofree char *replacement = g_match_info_expand_references(match, ((const ScTextRule *)rule)->replace, NULL);
    g_autofree char *found = g_match_info_fetch(match, 0);
    g_string_append(out, replacement);
    for (const char *at = strchr(found, '\n'); at; at = strchr(at + 1, '\n'))
        g_string_append_c(out, '\n');
    return FALSE;
}

char *sc_preset_rewrite(const ScPreset *preset, const char *text)
{
    char *current = g_strdup(text);
    SC_EACH (ScTextRule, rule, preset->rewrites) {
        /* Where a match is too hard for PCRE, the compiler refuses what was not rewritten. */
        char *next = g_regex_replace_eval(rule->regex, current, -1, 0, 0, replace_keeping_lines, rule, NULL);
        if (next) {
            g_free(current);
            current = next;
        }
    }
    return current;
}
