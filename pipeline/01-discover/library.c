#include "pipeline/01-discover/finder.h"

#include "base/files/misspelling.h"
#include "base/platform/threads.h"

struct ScLibrary {
    const ScConfig *config;
    ScTree *tree;
    GPtrArray *roots; /* where includes may lie, with links resolved */
    ScMutex lock;
    GHashTable *files;    /* absolute path, or "PRESET:NAME" once rewritten -> ScScanned */
    GHashTable *resolved; /* candidate path of an include -> ScScanned, or NULL if there is no such file */
};

/* A file that only another revision has cannot be resolved, but the folders above it can. */
static char *real_path(ScTree *tree, const char *path)
{
    char *real = sc_tree_real_path(tree, path);
    if (real || sc_path_is_root(path))
        return real ? real : g_strdup(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_folder = real_path(tree, folder);
    return sc_path_join(real_folder, name);
}

static void add_root(ScLibrary *library, const char *path)
{
    g_autofree char *absolute = sc_config_resolve(library->config, path);
    g_autofree char *folder =
        sc_tree_has_file(library->tree, absolute) ? g_path_get_dirname(absolute) : g_strdup(absolute);
    g_autofree char *real = real_path(library->tree, folder);
    sc_texts_add(library->roots, real);
}

ScLibrary *sc_library_new(const ScConfig *config, ScTree *tree)
{
    ScLibrary *library = g_new0(ScLibrary, 1);
    library->config = config;
    library->tree = tree;
    library->roots = sc_texts_new();
    sc_mutex_init(&library->lock);
    library->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)sc_scanned_free);
    library->resolved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!config->path && !sc_path_is_root(config->folder))
        add_root(library, ".");
    SC_EACH (const ScShaderSet, set, config->shaders) {
        add_root(library, set->root ? set->root : ".");
        SC_EACH (const char, folder, set->include_dirs)
            add_root(library, folder);
    }
    return library;
}

void sc_library_free(ScLibrary *library)
{
    g_ptr_array_unref(library->roots);
    g_hash_table_unref(library->files);
    g_hash_table_unref(library->resolved);
    sc_mutex_clear(&library->lock);
    g_free(library);
}

static bool recall(ScLibrary *library, GHashTable *table, const char *path, ScScanned **file)
{
    SC_HOLD(&library->lock);
    return g_hash_table_lookup_extended(table, path, NULL, (void **)file);
}

/* Another thread may have been first. */
static const ScScanned *keep(ScLibrary *library, const char *key, ScScanned *file)
{
    SC_HOLD(&library->lock);
    if (g_hash_table_contains(library->files, key))
        sc_scanned_free(file);
    else
        g_hash_table_insert(library->files, g_strdup(key), file);
    return g_hash_table_lookup(library->files, key);
}

const ScScanned *sc_library_read(ScLibrary *library, const char *path, GError **error)
{
    ScScanned *file = NULL;
    if (recall(library, library->files, path, &file))
        return file;
    g_autofree char *shown = sc_path_relative(path, library->config->folder);
    g_autoptr(GBytes) bytes = sc_tree_read(library->tree, path, error);
    g_autofree char *text = bytes ? sc_text_decode(bytes, shown, error) : NULL;
    return text ? keep(library, path, sc_scan(shown, text, 1)) : NULL;
}

const ScScanned *sc_library_rewrite(ScLibrary *library, const ScPreset *preset, const ScScanned *file)
{
    if (!preset || (preset->rewrites->len == 0 && !preset->includes_once))
        return file;
    g_autofree char *key = g_strconcat(preset->name, ":", file->path, NULL);
    ScScanned *known = NULL;
    if (recall(library, library->files, key, &known))
        return known;
    g_autofree char *text = sc_preset_rewrite(preset, file->text);
    ScScanned *rewritten = sc_scan(file->path, text, file->first_line);
    rewritten->once |= preset->includes_once;
    return keep(library, key, rewritten);
}

bool sc_library_may_read(const ScLibrary *library, const char *path)
{
    g_autofree char *real = real_path(library->tree, path);
    SC_EACH (const char, root, library->roots) {
        if (sc_path_is_within(real, root))
            return true;
    }
    return false;
}

/* NULL with no error if there is no such file. */
static const ScScanned *try_candidate(ScLibrary *library, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = sc_path_absolute(name, folder);
    ScScanned *known = NULL;
    if (recall(library, library->resolved, path, &known))
        return known;
    const bool exists = sc_tree_has_file(library->tree, path);
    if (exists && !sc_library_may_read(library, path)) {
        sc_fail(error, "the include \"%s\" lies outside the shader roots; add its folder to `include_dirs`, or pass -I",
                name);
        return NULL;
    }
    const ScScanned *file = exists ? sc_library_read(library, path, error) : NULL;
    SC_HOLD(&library->lock);
    if (file || !exists)
        g_hash_table_replace(library->resolved, g_steal_pointer(&path), (void *)file);
    return file;
}

/* A name in the wrong case works on Windows and macOS, and so comes to light only in CI. */
static bool refuse_for_case(ScLibrary *library, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = sc_path_absolute(name, folder);
    g_autofree char *found = sc_tree_find_in_any_case(library->tree, path);
    if (!found || !sc_library_may_read(library, found))
        return false;
    g_autofree char *spelt = sc_path_relative(found, folder);
    sc_fail(error, "cannot find the include \"%s\": %s; write \"%s\"", name, sc_misspelling(path, found), spelt);
    return true;
}

static void refuse_missing(ScLibrary *library, const char *beside, const GPtrArray *search, const char *name,
                           GError **error)
{
    if (refuse_for_case(library, beside, name, error))
        return;
    SC_EACH (const char, folder, search) {
        if (refuse_for_case(library, folder, name, error))
            return;
    }
    sc_fail(error,
            "cannot find the include \"%s\"; if it was renamed, correct the name; otherwise add its folder to "
            "`include_dirs`, or pass -I",
            name);
}

const ScScanned *sc_library_include(ScLibrary *library, const GPtrArray *search, const ScScanned *from,
                                    const char *name, GError **error)
{
    g_autofree char *includer = sc_config_resolve(library->config, from->path);
    g_autofree char *beside = g_path_get_dirname(includer);
    g_autoptr(GError) cause = NULL;
    const ScScanned *file = try_candidate(library, beside, name, &cause);
    for (guint i = 0; !file && !cause && i < search->len; i++)
        file = try_candidate(library, search->pdata[i], name, &cause);
    if (cause)
        sc_fail(error, "%s", cause->message);
    else if (!file)
        refuse_missing(library, beside, search, name, error);
    return file;
}
