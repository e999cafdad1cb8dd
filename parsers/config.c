/* Reads shadercost.yml, and checks what its field tables cannot. */
#include "shadercost/config.h"

#include "base/files/files.h"
#include "base/model/permutation.h"
#include "base/platform/path.h"
#include "base/records/yaml.h"
#include "shadercost/assume.h"
#include "shadercost/cores.h"
#include "shadercost/preset.h"

enum { CONFIG_VERSION = 1 };

static bool is_identifier(const char *name)
{
    const size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    return length > 0 && name[length] == '\0' && !g_ascii_isdigit(name[0]);
}

static bool check_one_value(const ScEntry *entry, bool takes_null, GError **error)
{
    return (entry->values->len == 1 && (takes_null || entry->values->pdata[0])) ||
           sc_fail(error, "%s: \"%s\" takes one value; only `permutations` and `spec_constants` take lists",
                   sc_place(entry, "values"), entry->name);
}

static bool check_values(const ScEntry *entry, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const char, value, entry->values) {
        if (value && strpbrk(value, "\r\n"))
            return sc_fail(error, "%s: the value of \"%s\" must be on one line", sc_place(entry, "values"),
                           entry->name);
        if (!g_hash_table_add(seen, (void *)(value ? value : "\n")))
            return sc_fail(error, "%s: \"%s\" lists a value twice", sc_place(entry, "values"), entry->name);
    }
    return entry->values->len > 0 ||
           sc_fail(error, "%s: \"%s\" needs at least one value", sc_place(entry, "values"), entry->name);
}

static bool check_macro(const ScEntry *entry, GError **error)
{
    if (!is_identifier(entry->name))
        return sc_fail(error, "%s: \"%s\" is not a macro name; write NAME: VALUE", sc_place(entry, NULL), entry->name);
    return check_values(entry, error);
}

static bool check_stage(const char *word, const char *place, GError **error)
{
    if (sc_word_index(word, sc_stage_words) > 0)
        return true;
    g_autofree char *suggestion = sc_suggest(word, sc_stage_words + 1);
    return sc_fail(error, "%s: unknown stage \"%s\"%s", place, word, suggestion);
}

/* An exclusion that can match nothing is a typing mistake. */
static bool check_exclusion(const ScShaderSet *set, const ScEntry *entry, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SC_EACH (const ScEntry, axis, set->permutations) {
        g_ptr_array_add(names, axis->name);
        if (strcmp(axis->name, entry->name) != 0)
            continue;
        SC_EACH (const char, value, entry->values) {
            if (!sc_values_have(axis->values, value))
                return sc_fail(error, "%s: no permutation has %s=%s", sc_place(entry, "values"), entry->name,
                               value ? value : "null");
        }
        return true;
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion =
        names->len > 1 ? sc_suggest(entry->name, (const char *const *)names->pdata) : g_strdup("");
    return sc_fail(error, "%s: \"%s\" is not in `permutations`%s", sc_place(entry, NULL), entry->name, suggestion);
}

static bool check_variants(const ScShaderSet *set, GError **error)
{
    SC_EACH (const ScDefineSet, variant, set->variants) {
        SC_EACH (const ScEntry, entry, variant->values) {
            if (!check_one_value(entry, true, error) || !check_macro(entry, error))
                return false;
            if (sc_entry_find(set->permutations, entry->name))
                return sc_fail(error, "%s: \"%s\" is in `permutations` too; keep it in one of them",
                               sc_place(entry, NULL), entry->name);
        }
    }
    return true;
}

static bool check_macros(const ScShaderSet *set, GError **error)
{
    SC_EACH (const ScEntry, entry, set->defines) {
        if (!check_one_value(entry, true, error) || !check_macro(entry, error))
            return false;
    }
    double count = MAX(set->variants->len, 1);
    SC_EACH (const ScEntry, entry, set->spec_constants)
        count *= entry->values->len;
    SC_EACH (const ScEntry, entry, set->permutations) {
        count *= entry->values->len;
        if (!check_macro(entry, error))
            return false;
    }
    if (count > SC_MAX_PERMUTATIONS)
        return sc_fail(error, "%s: %.0f permutations of each shader are more than the limit of %d",
                       sc_place(set, "permutations"), count, SC_MAX_PERMUTATIONS);
    SC_EACH (const ScExclusion, exclusion, set->exclude_permutations) {
        if (exclusion->values->len == 0)
            return sc_fail(error, "%s: an empty exclusion would leave out every permutation",
                           sc_place(exclusion, NULL));
        SC_EACH (const ScEntry, entry, exclusion->values) {
            if (!check_exclusion(set, entry, error))
                return false;
        }
    }
    return true;
}

static bool check_globs(const ScShaderSet *set, GError **error)
{
    SC_EACH (const ScEntry, entry, set->stages) {
        if (!sc_glob_check(entry->name, sc_place(entry, NULL), error))
            return false;
    }
    return sc_globs_check(set->include, sc_place(set, "include"), error) &&
           sc_globs_check(set->exclude, sc_place(set, "exclude"), error) &&
           (!set->prepare || sc_globs_check(set->prepare->depends, sc_place(set->prepare, "depends"), error));
}

static bool check_shader_set(const ScShaderSet *set, GError **error)
{
    static const char *const opencl_versions[] = {"1.1", "1.2", "2.0", "3.0", NULL};
    SC_EACH (const ScEntry, entry, set->stages) {
        if (!check_one_value(entry, false, error) ||
            !check_stage(entry->values->pdata[0], sc_place(entry, "values"), error))
            return false;
    }
    SC_EACH (const ScEntry, entry, set->stage_macros) {
        if (!check_stage(entry->name, sc_place(entry, NULL), error) || !check_one_value(entry, false, error))
            return false;
        if (!is_identifier(entry->values->pdata[0]))
            return sc_fail(error, "%s: this is not a macro name", sc_place(entry, "values"));
    }
    SC_EACH (const ScEntry, entry, set->spec_constants) {
        if (!g_ascii_string_to_unsigned(entry->name, 10, 0, G_MAXUINT32, NULL, NULL))
            return sc_fail(error, "%s: \"%s\" is not a constant_id; write 0: 4", sc_place(entry, NULL), entry->name);
        if (!check_values(entry, error))
            return false;
        if (sc_texts_has(entry->values, NULL))
            return sc_fail(error, "%s: the constant %s needs a value", sc_place(entry, "values"), entry->name);
    }
    SC_EACH (const ScEntry, entry, set->assume) {
        g_autoptr(ScAssumption) assumption = sc_assumption_from_entry(entry, error);
        if (!assumption)
            return false;
    }
    SC_EACH (const ScLinkedFiles, program, set->programs) {
        if (program->files->len < 2)
            return sc_fail(error, "%s: a program lists its stages together; write programs: [[a.vert, b.frag]]",
                           sc_place(program, NULL));
    }
    if (set->opencl_version && sc_word_index(set->opencl_version, opencl_versions) < 0)
        return sc_fail(error, "%s: \"opencl_version\" is 1.1, 1.2, 2.0 or 3.0", sc_place(set, "opencl_version"));
    if (set->default_version &&
        !g_regex_match_simple("^\\d{3}( (es|core|compatibility))?$", set->default_version, G_REGEX_DOLLAR_ENDONLY, 0))
        return sc_fail(error, "%s: write \"default_version\" as it follows #version, such as 310 es",
                       sc_place(set, "default_version"));
    if (set->prepare && set->prepare->command->len == 0)
        return sc_fail(error, "%s: the command is empty", sc_place(set, "prepare"));
    return check_globs(set, error) && check_macros(set, error) && check_variants(set, error);
}

static bool check_config(const ScConfig *config, GError **error)
{
    if (config->version != SC_UNKNOWN && config->version != CONFIG_VERSION)
        return sc_fail(error, "%s: this release reads config version %d, not %d", sc_place(config, "version"),
                       CONFIG_VERSION, config->version);
    g_autoptr(ScTarget) any_target = SC_NEW(ScTarget);
    sc_config_fill_target(config, any_target);
    if (!sc_target_check(any_target, error))
        return false;
    SC_EACH (ScTarget, target, config->targets) {
        sc_config_fill_target(config, target);
        sc_set_text(&target->core, sc_core_spelling(target->core));
        if (sc_config_target(config, target->core) != target)
            return sc_fail(error, "%s: %s is a target twice; keep one entry", sc_place(target, "core"), target->core);
        if (!sc_target_check(target, error))
            return false;
    }
    SC_EACH (const ScNotify, notify, config->notify) {
        if (!sc_notify_check(notify, error))
            return false;
    }
    SC_EACH (ScShaderSet, set, config->shaders) {
        if (!check_shader_set(set, error) || (set->preset && !sc_preset_apply(set->preset, set, error)))
            return false;
    }
    return sc_gate_settings_check(config->gate, config->targets, error);
}

/* In double quotes, YAML makes a control character or a line break of the \t in "a\textures" and the \L in "a\Lib". */
static bool check_path(const char *path, const void *owner, const char *key, GError **error)
{
    if (!path || !g_regex_match_simple("[\\x01-\\x1F\\x{85}\\x{2028}\\x{2029}]", path, 0, 0))
        return true;
    return sc_fail(error,
                   "%s: this path has a tab, a line break or the like in it; a backslash in double quotes starts an "
                   "escape, so put a Windows path in single quotes",
                   sc_place(owner, key));
}

/* Paths that were typed on Windows name the same files on every system. */
static bool take_path(char *path, const void *owner, const char *key, GError **error)
{
    if (path)
        g_strdelimit(path, "\\", '/');
    return check_path(path, owner, key, error);
}

static bool take_paths(const GPtrArray *paths, const void *owner, const char *key, GError **error)
{
    SC_EACH (char, path, paths) {
        if (!take_path(path, owner, key, error))
            return false;
    }
    return true;
}

static bool take_paths_of_set(const ScShaderSet *set, GError **error)
{
    SC_EACH (const ScLinkedFiles, program, set->programs) {
        if (!take_paths(program->files, set, "programs", error))
            return false;
    }
    return take_path(set->root, set, "root", error) && take_paths(set->include, set, "include", error) &&
           take_paths(set->exclude, set, "exclude", error) &&
           take_paths(set->include_dirs, set, "include_dirs", error) &&
           take_paths(set->prelude, set, "prelude", error) &&
           (!set->prepare || check_path(set->prepare->command->pdata[0], set->prepare, "command", error));
}

static bool take_paths_of_config(const ScConfig *config, GError **error)
{
    if (!take_path(config->workload, config, "workload", error))
        return false;
    SC_EACH (const ScShaderSet, set, config->shaders) {
        if (!take_paths_of_set(set, error))
            return false;
    }
    SC_EACH (const ScTarget, target, config->targets) {
        if (!take_path(target->capture, target, "capture", error) ||
            !take_path(target->workload, target, "workload", error) ||
            !take_path(target->workload_events, target, "workload_events", error) ||
            !take_path(target->workload_map, target, "workload_map", error))
            return false;
    }
    return take_path(config->history, config, "history", error) && take_paths(config->rules, config, "rules", error) &&
           take_paths(config->counters, config, "counters", error) &&
           check_path(config->malioc, config, "malioc", error) &&
           check_path(config->cache_dir, config, "cache_dir", error);
}

ScConfig *sc_config_parse(GBytes *bytes, const char *path, GError **error)
{
    g_autoptr(ScConfig) config =
        sc_yaml_parse(&ScConfig_type, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), path, error);
    if (config && !config->gate)
        config->gate = SC_NEW(ScGateSettings);
    if (!config || !check_config(config, error) || !take_paths_of_config(config, error))
        return NULL;
    config->path = sc_path_absolute(path, NULL);
    config->folder = g_path_get_dirname(config->path);
    return g_steal_pointer(&config);
}
