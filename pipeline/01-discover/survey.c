/* The entries of `shaders` that a tree needs, for `init`. */
#include "pipeline/01-discover/survey.h"

#include "base/files/files.h"
#include "pipeline/01-discover/finder.h"

/* Widens `*root`, which starts as NULL, to a folder that holds the path. */
static void widen(char **root, const char *path)
{
    while (!*root || !sc_path_is_within(path, *root)) {
        g_autofree char *parent = g_path_get_dirname(*root ? *root : path);
        sc_set_text(root, parent);
    }
}

static const ScPreset *preset_of(const ScFinder *finder, const char *path)
{
    bool is_candidate = false;
    SC_EACH (const ScPreset, preset, sc_presets())
        is_candidate |= sc_preset_has_extension(preset, path);
    g_autoptr(GBytes) bytes = is_candidate ? sc_tree_read(finder->tree, path, NULL) : NULL;
    g_autofree char *text = bytes ? sc_text_decode(bytes, path, NULL) : NULL;
    g_autofree char *words = text ? sc_source_blank_comments(text) : NULL;
    return words ? sc_finder_recognise(finder, path, words) : NULL;
}

static bool is_included_from_elsewhere(const ScConfig *config, const ScShaderSet *set, const char *path)
{
    SC_EACH (const char, name, set->include_dirs) {
        g_autofree char *folder = sc_config_resolve(config, name);
        if (sc_path_is_within(path, folder))
            return true;
    }
    return false;
}

/* Gives the set the deepest root that holds these files' shaders and their includes, and adds the shaders to `found`.
 * No `prepare` command is run for that. */
static bool find_root(const ScConfig *config, ScTree *tree, ScShaderSet *set, const GPtrArray *files, GPtrArray *found,
                      GError **error)
{
    g_autoptr(ScConfig) trial = sc_clone(config);
    g_ptr_array_set_size(trial->shaders, 0);
    g_ptr_array_add(trial->shaders, sc_ref(set));
    g_autoptr(ScPlan) plan = set->prepare ? SC_NEW(ScPlan) : sc_discover(trial, tree, files, NULL, error);
    if (!plan)
        return false;
    g_autofree char *root = NULL;
    for (guint i = 0; set->prepare && i < files->len; i++) {
        widen(&root, files->pdata[i]);
        g_ptr_array_add(found, g_strdup(files->pdata[i]));
    }
    SC_EACH (const ScCompileInput, input, plan->inputs) {
        if (input->is_listed)
            g_ptr_array_add(found, sc_config_resolve(config, input->shader));
        for (guint i = 0; i < input->files->len; i++) {
            g_autofree char *path = sc_config_resolve(config, input->files->pdata[i]);
            if (i == 0 || !is_included_from_elsewhere(config, set, path))
                widen(&root, path);
        }
    }
    set->root = sc_path_relative(root ? root : config->folder, config->folder);
    return true;
}

static void add_library_folders(const ScConfig *config, const ScPreset *preset, const GPtrArray *all, ScShaderSet *set)
{
    SC_EACH (const char, path, all) {
        if (sc_texts_has(preset->libraries, sc_path_file_name(path))) {
            g_autofree char *folder = g_path_get_dirname(path);
            g_ptr_array_add(set->include_dirs, sc_path_relative(folder, config->folder));
        }
    }
}

/* Where the preset would take plain shaders too, the entry lists its own files. */
static void keep_apart(const ScConfig *config, ScShaderSet *set, const GPtrArray *own, const GPtrArray *plain)
{
    bool overlaps = false;
    SC_EACH (const char, path, plain)
        overlaps |= sc_set_selects(config, set, path);
    g_autofree char *root = sc_config_resolve(config, set->root);
    for (guint i = 0; overlaps && i < own->len; i++)
        g_ptr_array_add(set->include, sc_path_relative(own->pdata[i], root));
    sc_texts_make_set(set->include);
}

/* `groups` has the files of each preset. */
static void absorb_groups(GHashTable *groups)
{
    SC_EACH (const ScPreset, preset, sc_presets()) {
        const ScPreset *other = sc_preset_find(preset->absorbs);
        GPtrArray *files = g_hash_table_lookup(groups, preset);
        if (other && files && g_hash_table_contains(groups, other)) {
            g_ptr_array_extend(files, g_hash_table_lookup(groups, other), NULL, NULL);
            g_hash_table_remove(groups, other);
        }
    }
}

GPtrArray *sc_survey_tree(const ScConfig *config, guint *count, GError **error)
{
    g_autoptr(ScTree) tree = sc_tree_new();
    g_autoptr(GPtrArray) all = sc_tree_list(tree, config->folder, error);
    if (!all)
        return NULL;
    g_autoptr(GHashTable) groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_hash_table_insert(groups, NULL, g_ptr_array_new());
    g_autoptr(ScLibrary) library = sc_library_new(config, tree);
    g_autoptr(GPtrArray) search = sc_texts_new();
    const ScFinder finder = {.config = config, .tree = tree, .library = library, .search = search};
    SC_EACH (char, path, all) {
        const ScPreset *preset = preset_of(&finder, path);
        if (!g_hash_table_contains(groups, preset))
            g_hash_table_insert(groups, (void *)preset, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, preset), path);
    }
    absorb_groups(groups);
    g_autoptr(GPtrArray) sets = sc_records_new();
    g_autoptr(GPtrArray) plain = sc_texts_new();
    g_ptr_array_add(sets, SC_NEW(ScShaderSet));
    if (!find_root(config, tree, sets->pdata[0], g_hash_table_lookup(groups, NULL), plain, error))
        return NULL;
    *count = plain->len;
    SC_EACH (const ScPreset, preset, sc_presets()) {
        const GPtrArray *files = preset->settings ? g_hash_table_lookup(groups, preset) : NULL;
        if (!files)
            continue;
        g_autoptr(ScShaderSet) set = SC_NEW(ScShaderSet);
        g_autoptr(GPtrArray) own = sc_texts_new();
        add_library_folders(config, preset, all, set);
        if (!sc_preset_apply(preset->name, set, error) || !find_root(config, tree, set, files, own, error))
            return NULL;
        keep_apart(config, set, own, plain);
        *count += own->len;
        if (own->len > 0)
            g_ptr_array_add(sets, g_steal_pointer(&set));
    }
    if (plain->len == 0 && sets->len > 1)
        g_ptr_array_remove_index(sets, 0);
    return g_steal_pointer(&sets);
}
