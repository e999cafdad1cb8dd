#include "shadercost/config.h"

#include "base/platform/system.h"
#include "shadercost/cores.h"

enum { DEFAULT_TIMEOUT_S = 60, MAX_JOBS = 256 };

const char *const sc_compiler_choice_words[] = {"auto", "malioc", "estimate", NULL};

// clang-format off
SC_DEFINE_RECORD(ScExclusion,
    SC_MAP(ScExclusion, values, SC_PLAIN));

SC_DEFINE_RECORD(ScDefineSet,
    SC_MAP(ScDefineSet, values, SC_PLAIN));

SC_DEFINE_RECORD(ScPrepare,
    SC_TEXTS(ScPrepare, command, SC_REQUIRED),
    SC_TEXTS(ScPrepare, depends, SC_PLAIN));

SC_DEFINE_RECORD(ScLinkedFiles,
    SC_TEXTS(ScLinkedFiles, files, SC_REQUIRED));

SC_DEFINE_RECORD(ScShaderSet,
    SC_TEXT(ScShaderSet, root, SC_PLAIN),
    SC_TEXT(ScShaderSet, preset, SC_PLAIN),
    SC_TEXTS(ScShaderSet, include, SC_PLAIN),
    SC_TEXTS(ScShaderSet, exclude, SC_PLAIN),
    SC_ENUM(ScShaderSet, api, sc_api_words, SC_PLAIN),
    SC_ENUM(ScShaderSet, stage, sc_stage_words, SC_PLAIN),
    SC_MAP(ScShaderSet, stages, SC_PLAIN),
    SC_MAP(ScShaderSet, stage_macros, SC_PLAIN),
    SC_TEXTS(ScShaderSet, include_dirs, SC_PLAIN),
    SC_TEXTS(ScShaderSet, prelude, SC_PLAIN),
    SC_TEXT(ScShaderSet, default_version, SC_PLAIN),
    SC_TEXT(ScShaderSet, opencl_version, SC_PLAIN),
    SC_TEXTS(ScShaderSet, entry_points, SC_PLAIN),
    SC_MAP(ScShaderSet, spec_constants, SC_PLAIN),
    SC_TEXTS(ScShaderSet, named_constants, SC_PLAIN),
    SC_MAP(ScShaderSet, defines, SC_PLAIN),
    SC_MAP(ScShaderSet, permutations, SC_PLAIN),
    SC_RECORDS(ScShaderSet, variants, ScDefineSet, SC_PLAIN),
    SC_RECORDS(ScShaderSet, exclude_permutations, ScExclusion, SC_PLAIN),
    SC_MAP(ScShaderSet, assume, SC_PLAIN),
    SC_RECORDS(ScShaderSet, programs, ScLinkedFiles, SC_PLAIN),
    SC_RECORD(ScShaderSet, prepare, ScPrepare, SC_PLAIN),
    SC_MAP(ScShaderSet, overridden, SC_INTERNAL),
    SC_RECORDS(ScShaderSet, other_variants, ScDefineSet, SC_INTERNAL),
    SC_MAP(ScShaderSet, pinned_constants, SC_INTERNAL));

SC_DEFINE_RECORD(ScConfig,
    SC_INT(ScConfig, version, SC_PLAIN),
    SC_ENUM(ScConfig, compiler, sc_compiler_choice_words, SC_PLAIN),
    SC_TEXT(ScConfig, malioc, SC_PLAIN),
    SC_RECORDS(ScConfig, targets, ScTarget, SC_PLAIN),
    SC_TEXT(ScConfig, workload, SC_PLAIN),
    SC_TEXT(ScConfig, resolution, SC_PLAIN),
    SC_RECORDS(ScConfig, shaders, ScShaderSet, SC_PLAIN),
    SC_TEXTS(ScConfig, rules, SC_PLAIN),
    SC_TEXTS(ScConfig, counters, SC_PLAIN),
    SC_RECORD(ScConfig, gate, ScGateSettings, SC_PLAIN),
    SC_RECORDS(ScConfig, notify, ScNotify, SC_PLAIN),
    SC_TEXT(ScConfig, history, SC_PLAIN),
    SC_TEXT(ScConfig, cache_dir, SC_PLAIN),
    SC_INT(ScConfig, cache_mb, SC_PLAIN),
    SC_INT(ScConfig, jobs, SC_POSITIVE),
    SC_REAL(ScConfig, timeout, SC_POSITIVE),
    SC_TEXT(ScConfig, path, SC_INTERNAL),
    SC_TEXT(ScConfig, folder, SC_INTERNAL),
    SC_TEXT(ScConfig, flags, SC_INTERNAL));
// clang-format on

ScConfig *sc_config_default(void)
{
    ScConfig *config = SC_NEW(ScConfig);
    config->gate = SC_NEW(ScGateSettings);
    config->folder = sc_path_absolute(".", NULL);
    return config;
}

ScEntry *sc_entry_find(const GPtrArray *entries, const char *name)
{
    SC_EACH (ScEntry, entry, entries) {
        if (strcmp(entry->name, name) == 0)
            return entry;
    }
    return NULL;
}

char *sc_config_resolve(const ScConfig *config, const char *path)
{
    /* A path with a drive is for one machine, so any letter case will do, as on the command line. */
    return sc_path_absolute(path, sc_path_drive_length(path) > 0 ? NULL : config->folder);
}

const ScTarget *sc_config_target(const ScConfig *config, const char *core)
{
    core = core ? sc_core_spelling(core) : NULL;
    SC_EACH (const ScTarget, target, config->targets) {
        if (core && sc_names_equal(target->core, core))
            return target;
    }
    return NULL;
}

void sc_config_fill_target(const ScConfig *config, ScTarget *target)
{
    if (!target->workload)
        target->workload = g_strdup(config->workload);
    if (!target->resolution && config->resolution) {
        target->resolution = g_strdup(config->resolution);
        sc_set_place(target, "resolution", sc_place(config, "resolution"));
    }
}

void sc_config_add_target(ScConfig *config, const char *core)
{
    if (sc_config_target(config, core))
        return;
    ScTarget *target = SC_NEW(ScTarget);
    target->core = g_strdup(sc_core_spelling(core));
    sc_config_fill_target(config, target);
    g_ptr_array_add(config->targets, target);
}

double sc_config_timeout(const ScConfig *config)
{
    return isnan(config->timeout) ? DEFAULT_TIMEOUT_S : config->timeout;
}

guint sc_config_jobs(const ScConfig *config)
{
    return config->jobs > 0 ? (guint)MIN(config->jobs, MAX_JOBS) : g_get_num_processors();
}

guint sc_config_threads(const ScConfig *config)
{
    return MIN(sc_config_jobs(config), g_get_num_processors());
}

char *sc_config_cache_folder(const ScConfig *config)
{
    if (config->cache_dir)
        return sc_config_resolve(config, config->cache_dir);
    g_autofree char *caches = sc_user_cache_folder();
    return sc_path_join(caches, "shadercost");
}

/* Takes the entry of this name out of the list, and adds its values to `axis`. */
static void move_values(GPtrArray *entries, ScEntry *axis)
{
    for (guint i = entries->len; i-- > 0;) {
        const ScEntry *entry = entries->pdata[i];
        if (strcmp(entry->name, axis->name) != 0)
            continue;
        SC_EACH (const char, value, entry->values)
            sc_texts_add(axis->values, value);
        g_ptr_array_remove_index(entries, i);
    }
}

ScConfig *sc_config_with_all_permutations(const ScConfig *config)
{
    g_autoptr(ScConfig) copy = sc_clone(config);
    bool differs = false;
    g_ptr_array_set_size(copy->shaders, 0);
    SC_EACH (const ScShaderSet, set, config->shaders) {
        ScShaderSet *whole = sc_clone(set);
        g_ptr_array_add(copy->shaders, whole);
        g_ptr_array_set_size(whole->overridden, 0);
        SC_EACH (const ScEntry, replaced, set->overridden) {
            ScEntry *axis = sc_clone(replaced);
            move_values(whole->defines, axis);
            move_values(whole->permutations, axis);
            g_ptr_array_add(whole->permutations, axis);
            differs = true;
        }
        SC_EACH (const ScEntry, swept, set->pinned_constants) {
            ScEntry *axis = sc_clone(swept);
            move_values(whole->spec_constants, axis);
            g_ptr_array_add(whole->spec_constants, axis);
        }
        SC_EACH (const ScDefineSet, variant, set->other_variants)
            g_ptr_array_add(whole->variants, sc_ref(variant));
        differs |= set->pinned_constants->len + set->other_variants->len > 0;
    }
    return sc_ref(differs ? copy : config);
}
