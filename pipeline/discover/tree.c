#include "shadercost/tree.h"

#include "model/lock.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

struct ScTree {
    pthread_mutex_t lock;
    GHashTable *contents;  /* path -> GBytes */
    GHashTable *overrides; /* path -> GBytes, or NULL for a file that does not exist */
};

static GHashTable *files_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

ScTree *sc_tree_new(void)
{
    ScTree *tree = g_new0(ScTree, 1);
    pthread_mutex_init(&tree->lock, NULL);
    tree->contents = files_new();
    tree->overrides = files_new();
    return tree;
}

void sc_tree_free(ScTree *tree)
{
    pthread_mutex_destroy(&tree->lock);
    g_hash_table_unref(tree->contents);
    g_hash_table_unref(tree->overrides);
    g_free(tree);
}

void sc_tree_override(ScTree *tree, const char *path, GBytes *content)
{
    GBytes *copy = content ? g_string_free_to_bytes(
                                 g_string_new_len(g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content)))
                           : NULL;
    g_hash_table_replace(tree->overrides, g_strdup(path), copy);
}

/* Overrides name real files, and a shader may be reached through a link to one. */
static bool find_override(const ScTree *tree, const char *path, GBytes **content)
{
    if (g_hash_table_size(tree->overrides) == 0)
        return false;
    if (g_hash_table_lookup_extended(tree->overrides, path, NULL, (void **)content))
        return true;
    g_autofree char *real = realpath(path, NULL);
    return real && g_hash_table_lookup_extended(tree->overrides, real, NULL, (void **)content);
}

bool sc_tree_has_file(ScTree *tree, const char *path)
{
    GBytes *content = NULL;
    return find_override(tree, path, &content) ? content != NULL : g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

GBytes *sc_tree_read(ScTree *tree, const char *path, GError **error)
{
    pthread_mutex_lock(&tree->lock);
    GBytes *content = g_hash_table_lookup(tree->contents, path);
    pthread_mutex_unlock(&tree->lock);
    if (content && !g_hash_table_contains(tree->overrides, path))
        return g_bytes_ref(content);
    if (find_override(tree, path, &content)) {
        if (!content)
            sc_fail(error, "%s: cannot read: %s", path, g_strerror(ENOENT));
        return content ? g_bytes_ref(content) : NULL;
    }

    g_autoptr(GBytes) fresh = sc_file_read(path, SC_MAX_SHADER_BYTES, error);
    if (!fresh)
        return NULL;
    SC_HOLD(&tree->lock);
    if (!g_hash_table_contains(tree->contents, path))
        g_hash_table_insert(tree->contents, g_strdup(path), g_bytes_ref(fresh));
    return g_bytes_ref(g_hash_table_lookup(tree->contents, path));
}

typedef struct {
    const ScTree *tree;
    GPtrArray *files;
    GPtrArray *links;    /* to folders; they wait, so a folder that is also reached directly keeps its real name */
    GHashTable *visited; /* "device:inode" */
} Walk;

static bool walk_folder(Walk *walk, const char *folder, GError **error)
{
    struct stat status;
    DIR *listing = stat(folder, &status) == 0 ? opendir(folder) : NULL;
    if (!listing)
        return errno == ENOENT || sc_fail(error, "%s: cannot list: %s", folder, g_strerror(errno));
    const bool is_new =
        g_hash_table_add(walk->visited, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
    g_autoptr(GPtrArray) folders = sc_texts_new();
    for (const struct dirent *entry; is_new && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.')
            continue;
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        if (entry->d_type != DT_REG && g_file_test(path, G_FILE_TEST_IS_DIR)) {
            GPtrArray *queue = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? walk->links : folders;
            g_ptr_array_add(queue, g_steal_pointer(&path));
            continue;
        }
        /* A broken link is listed, so that reading it gives a message. A pipe or a device could block for ever. */
        const bool is_special = entry->d_type != DT_REG && stat(path, &status) == 0 && !S_ISREG(status.st_mode);
        if (!is_special && !g_hash_table_contains(walk->tree->overrides, path))
            g_ptr_array_add(walk->files, g_steal_pointer(&path));
    }
    closedir(listing);
    SC_EACH (const char, inner, folders) {
        if (!walk_folder(walk, inner, error))
            return false;
    }
    return true;
}

static bool leads_above(const char *link, const char *folder)
{
    g_autofree char *target = realpath(link, NULL);
    g_autofree char *real_folder = realpath(folder, NULL);
    return target && real_folder && sc_path_is_within(real_folder, target);
}

GPtrArray *sc_tree_list(ScTree *tree, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) files = sc_texts_new();
    g_autoptr(GPtrArray) links = sc_texts_new();
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {tree, files, links, visited};
    if (!walk_folder(&walk, folder, error))
        return NULL;
    while (links->len > 0) {
        sc_texts_sort(links);
        g_autofree char *link = g_ptr_array_steal_index(links, 0);
        if (!leads_above(link, folder) && !walk_folder(&walk, link, error))
            return NULL;
    }

    GHashTableIter overrides;
    g_hash_table_iter_init(&overrides, tree->overrides);
    for (void *path, *content; g_hash_table_iter_next(&overrides, &path, &content);) {
        g_autofree char *below = sc_path_relative(path, folder);
        if (content && below[0] != '.' && !strstr(below, "/."))
            g_ptr_array_add(files, g_strdup(path));
    }
    sc_texts_sort(files);
    return g_steal_pointer(&files);
}
