#include "base/files/tree.h"

#include "base/files/journal.h"
#include "base/files/misspelling.h"
#include "base/platform/threads.h"

#include <errno.h>

struct ScTree {
    ScMutex lock;
    GHashTable *contents;  /* path -> GBytes */
    GHashTable *overrides; /* path -> GBytes, or NULL for a file that does not exist */
    GHashTable *supplied;  /* path -> GBytes */
    GHashTable *listings;  /* folder -> its Listing */
    char *working_folder;
    ScJournal *journal; /* or NULL */
};

/* What is known of one folder on the disk. */
typedef struct {
    char *real_path;     /* NULL if it has none */
    char *respelt;       /* its path as the disk has it, if that differs in letter case */
    GHashTable *regular; /* the names in it that are known to be files, and no links */
    GHashTable *others;  /* the rest of its names */
    GHashTable *folded;  /* all its names, by their case-folded form; NULL until one is missed */
} Listing;

static void listing_free(void *data)
{
    Listing *listing = data;
    g_clear_pointer(&listing->folded, g_hash_table_unref);
    g_hash_table_unref(listing->regular);
    g_hash_table_unref(listing->others);
    g_free(listing->respelt);
    g_free(listing->real_path);
    g_free(listing);
}

static GHashTable *files_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

ScTree *sc_tree_new(void)
{
    ScTree *tree = g_new0(ScTree, 1);
    sc_mutex_init(&tree->lock);
    tree->contents = files_new();
    tree->overrides = files_new();
    tree->supplied = files_new();
    tree->listings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, listing_free);
    tree->working_folder = sc_path_absolute(".", NULL);
    return tree;
}

void sc_tree_free(ScTree *tree)
{
    sc_mutex_clear(&tree->lock);
    g_hash_table_unref(tree->contents);
    g_hash_table_unref(tree->overrides);
    g_hash_table_unref(tree->supplied);
    g_hash_table_unref(tree->listings);
    g_free(tree->working_folder);
    g_free(tree);
}

void sc_tree_set_journal(ScTree *tree, ScJournal *journal)
{
    tree->journal = journal;
}

void sc_tree_override(ScTree *tree, const char *path, GBytes *content)
{
    GBytes *copy = content ? g_string_free_to_bytes(
                                 g_string_new_len(g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content)))
                           : NULL;
    g_hash_table_replace(tree->overrides, g_strdup(path), copy);
}

GList *sc_tree_overridden(const ScTree *tree)
{
    return g_hash_table_get_keys(tree->overrides);
}

static void add_to_listing(void *context, const char *name, bool is_regular)
{
    const Listing *listing = context;
    g_hash_table_add(is_regular ? listing->regular : listing->others, g_strdup(name));
}

/* Of several names that differ only in case, the same one is kept whatever the order of the listing. */
static void add_folded(void *name, G_GNUC_UNUSED void *value, void *folded)
{
    g_autofree char *key = sc_path_without_case(name);
    const char *rival = g_hash_table_lookup(folded, key);
    if (!rival || strcmp(name, rival) < 0)
        g_hash_table_replace(folded, g_steal_pointer(&key), name);
}

static const char *name_in_other_case(Listing *listing, const char *name)
{
    if (g_hash_table_contains(listing->regular, name) || g_hash_table_contains(listing->others, name))
        return NULL;
    if (!listing->folded) {
        listing->folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_foreach(listing->regular, add_folded, listing->folded);
        g_hash_table_foreach(listing->others, add_folded, listing->folded);
    }
    g_autofree char *key = sc_path_without_case(name);
    /* Windows also ignores the dots and spaces at the end of a name. */
    for (size_t length = strlen(key); length > 0 && strchr(". ", key[length - 1]); length--)
        key[length - 1] = '\0';
    return g_hash_table_lookup(listing->folded, key);
}

static char *respell(ScTree *tree, const char *path);

/* The caller holds the lock. */
static Listing *listing_above(ScTree *tree, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    Listing *listing = g_hash_table_lookup(tree->listings, folder);
    if (listing)
        return listing;
    char *respelt = respell(tree, folder);
    listing = g_new(Listing, 1);
    *listing = (Listing){sc_real_path(respelt ? respelt : folder), respelt, sc_name_set_new(), sc_name_set_new(), NULL};
    if (listing->real_path)
        sc_folder_visit(listing->real_path, add_to_listing, listing);
    g_hash_table_insert(tree->listings, g_steal_pointer(&folder), listing);
    return listing;
}

/* `path` with the disk's letter case, or NULL if that changes nothing. The way to the working folder is no part of a
 * project, and stays as the shell spelt it. The caller holds the lock. */
static char *respell(ScTree *tree, const char *path)
{
    const char *name = sc_path_file_name(path);
    if (!*name || !g_path_is_absolute(path) || sc_path_is_within(tree->working_folder, path))
        return NULL;
    Listing *listing = listing_above(tree, path);
    const char *other = name_in_other_case(listing, name);
    if (listing->respelt)
        return sc_path_join(listing->respelt, other ? other : name);
    return other ? g_strdup_printf("%.*s%s", (int)(name - path), path, other) : NULL;
}

static char *other_spelling(ScTree *tree, const char *path)
{
    SC_HOLD(&tree->lock);
    return respell(tree, path);
}

bool sc_tree_has_other_case(ScTree *tree, const char *path)
{
    g_autofree char *other = other_spelling(tree, path);
    return other != NULL;
}

bool sc_tree_check_case(ScTree *tree, const char *path, GError **error)
{
    g_autofree char *other = other_spelling(tree, path);
    if (!other || !g_file_test(other, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *written = sc_path_relative(path, tree->working_folder);
    g_autofree char *spelt = sc_path_relative(other, tree->working_folder);
    return sc_fail(error, "cannot find \"%s\": %s; the disk has \"%s\"", written, sc_misspelling(path, other), spelt);
}

/* Overrides name real files, and a shader may be reached through a link to one. */
static bool find_override(ScTree *tree, const char *path, GBytes **content)
{
    if (g_hash_table_size(tree->overrides) == 0)
        return false;
    if (g_hash_table_lookup_extended(tree->overrides, path, NULL, (void **)content))
        return true;
    g_autofree char *real = sc_real_path(path);
    return real && g_hash_table_lookup_extended(tree->overrides, real, NULL, (void **)content) &&
           !sc_tree_has_other_case(tree, path);
}

bool sc_tree_has_file(ScTree *tree, const char *path)
{
    GBytes *content = NULL;
    const bool has = find_override(tree, path, &content)
                         ? content != NULL
                         : sc_file_is_regular(path) && !sc_tree_has_other_case(tree, path);
    sc_journal_note_text(tree->journal, SC_QUERY_HAS_FILE, path, has ? "" : NULL);
    return has;
}

char *sc_tree_find_in_any_case(ScTree *tree, const char *path)
{
    g_autofree char *other = other_spelling(tree, path);
    const char *spelt = other ? other : path;
    const char *found = sc_tree_has_file(tree, spelt) ? spelt : NULL;
    sc_journal_note_text(tree->journal, SC_QUERY_SPELLING, path, found);
    return g_strdup(found);
}

static GBytes *read_file(ScTree *tree, const char *path, GError **error)
{
    sc_mutex_lock(&tree->lock);
    GBytes *content = g_hash_table_lookup(tree->supplied, path);
    sc_mutex_unlock(&tree->lock);
    if (content && !sc_tree_has_file(tree, path))
        return g_bytes_ref(content);
    if (find_override(tree, path, &content)) {
        if (!content)
            sc_fail(error, "%s: cannot read: %s", path, g_strerror(ENOENT));
        return content ? g_bytes_ref(content) : NULL;
    }
    sc_mutex_lock(&tree->lock);
    content = g_hash_table_lookup(tree->contents, path);
    sc_mutex_unlock(&tree->lock);
    if (content)
        return g_bytes_ref(content);

    g_autoptr(GBytes) fresh =
        sc_tree_check_case(tree, path, error) ? sc_file_read(path, SC_MAX_FILE_BYTES, error) : NULL;
    if (!fresh)
        return NULL;
    SC_HOLD(&tree->lock);
    if (!g_hash_table_contains(tree->contents, path))
        g_hash_table_insert(tree->contents, g_strdup(path), g_bytes_ref(fresh));
    return g_bytes_ref(g_hash_table_lookup(tree->contents, path));
}

GBytes *sc_tree_read(ScTree *tree, const char *path, GError **error)
{
    GError *cause = NULL;
    GBytes *content = read_file(tree, path, &cause);
    if (content) {
        sc_journal_note(tree->journal, SC_QUERY_CONTENT, path, content);
    } else if (cause) {
        sc_journal_note_text(tree->journal, SC_QUERY_READ_ERROR, path, cause->message);
        g_propagate_error(error, cause);
    }
    return content;
}

/* Resolving a path takes a call to the system for each of its parts, so a folder's files share that work. */
static char *real_path_from_listing(ScTree *tree, const char *path)
{
    SC_HOLD(&tree->lock);
    const Listing *listing = listing_above(tree, path);
    const char *name = sc_path_file_name(path);
    const bool is_known = !listing->respelt && g_hash_table_contains(listing->regular, name);
    return is_known ? sc_path_join(listing->real_path, name) : NULL;
}

char *sc_tree_real_path(ScTree *tree, const char *path)
{
    char *real = real_path_from_listing(tree, path);
    if (!real && !sc_tree_has_other_case(tree, path))
        real = sc_real_path(path);
    sc_journal_note_text(tree->journal, SC_QUERY_REAL_PATH, path, real);
    return real;
}

void sc_tree_supply(ScTree *tree, const char *path, const char *text)
{
    SC_HOLD(&tree->lock);
    g_hash_table_replace(tree->supplied, g_strdup(path), g_bytes_new_take(g_strdup(text), strlen(text)));
}

typedef struct {
    const ScTree *tree;
    GPtrArray *files;
    GPtrArray *links;    /* to folders; they wait, so a folder that is also reached directly keeps its real name */
    GHashTable *visited; /* "device:inode" */
} Walk;

typedef struct {
    Walk *walk;
    const char *path;
    GPtrArray *subfolders;
} Folder;

static void add_entry(void *context, const char *name, bool is_regular)
{
    const Folder *folder = context;
    if (name[0] == '.')
        return;
    g_autofree char *path = sc_path_join(folder->path, name);
    /* A broken link is listed, so that reading it gives a message. A pipe or a device could block for ever. */
    ScFileStatus status;
    const ScFileKind kind = is_regular || !sc_file_status(path, &status) ? SC_FILE_REGULAR : status.kind;
    if (kind == SC_FILE_FOLDER) {
        GPtrArray *queue = sc_file_is_link(path) ? folder->walk->links : folder->subfolders;
        g_ptr_array_add(queue, g_steal_pointer(&path));
    } else if (kind == SC_FILE_REGULAR && !g_hash_table_contains(folder->walk->tree->overrides, path)) {
        g_ptr_array_add(folder->walk->files, g_steal_pointer(&path));
    }
}

static bool walk_folder(Walk *walk, const char *path, GError **error)
{
    g_autoptr(GPtrArray) subfolders = sc_texts_new();
    ScFileStatus status;
    int failure = sc_file_status(path, &status) ? 0 : errno;
    if (!failure &&
        g_hash_table_add(walk->visited, g_strdup_printf("%ju:%ju", (uintmax_t)status.device, (uintmax_t)status.inode)))
        failure = sc_folder_visit(path, add_entry, &(Folder){walk, path, subfolders});
    if (failure)
        return failure == ENOENT || sc_fail(error, "%s: cannot list: %s", path, g_strerror(failure));
    SC_EACH (const char, inner, subfolders) {
        if (!walk_folder(walk, inner, error))
            return false;
    }
    return true;
}

static bool leads_above(const char *link, const char *folder)
{
    g_autofree char *target = sc_real_path(link);
    g_autofree char *real_folder = sc_real_path(folder);
    return target && real_folder && sc_path_is_within(real_folder, target);
}

static GPtrArray *list_files(ScTree *tree, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) files = sc_texts_new();
    g_autoptr(GPtrArray) links = sc_texts_new();
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {tree, files, links, visited};
    if (!sc_tree_has_other_case(tree, folder) && !walk_folder(&walk, folder, error))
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

GPtrArray *sc_tree_list(ScTree *tree, const char *folder, GError **error)
{
    GPtrArray *files = list_files(tree, folder, error);
    sc_journal_note_texts(tree->journal, SC_QUERY_FILES_BELOW, folder, files);
    return files;
}

static void add_name(void *names, const char *name, G_GNUC_UNUSED bool is_regular)
{
    if (name[0] != '.')
        g_ptr_array_add(names, g_strdup(name));
}

GPtrArray *sc_tree_names(ScTree *tree, const char *folder)
{
    GPtrArray *names = sc_texts_new();
    if (!sc_tree_has_other_case(tree, folder))
        sc_folder_visit(folder, add_name, names);
    sc_texts_sort(names);
    sc_journal_note_texts(tree->journal, SC_QUERY_NAMES, folder, names);
    return names;
}
