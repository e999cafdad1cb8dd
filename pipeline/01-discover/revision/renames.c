/* Git pairs only the files that it tracks, and an author may not have added the new name yet. So the candidates are
 * copied to a scratch folder, and git's own measure of likeness pairs them there. */
#include "pipeline/01-discover/revision/revision.h"

#include "pipeline/01-discover/revision/git.h"

/* Copies each file to SIDE/NUMBER/_NAME, and maps that back to its name in `copies`. On Windows a bare name such as
 * aux.frag would be a device. */
static bool copy_side(const char *scratch, const char *side, const char *folder, ScTree *tree, GHashTable *names,
                      GHashTable *copies, GError **error)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);
    for (const GList *name = sorted; name; name = name->next) {
        g_autofree char *path = sc_path_absolute(name->data, folder);
        g_autoptr(GBytes) content = sc_tree_read(tree, path, NULL);
        g_autofree char *file_name = g_path_get_basename(path);
        char *copy = g_strdup_printf("%s/%08u/_%s", side, g_hash_table_size(copies), file_name);
        g_hash_table_insert(copies, copy, g_strdup(name->data));
        g_autofree char *target = sc_path_join(scratch, copy);
        g_autofree char *parent = g_path_get_dirname(target);
        g_mkdir_with_parents(parent, 0700);
        if (content &&
            !g_file_set_contents_full(target, g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content),
                                      G_FILE_SET_CONTENTS_NONE, 0600, error))
            return false;
    }
    return true;
}

bool sc_revision_find_renames(const ScRevision *revision, ScTree *working, GHashTable *gone, GHashTable *fresh,
                              GHashTable *renames, GError **error)
{
    if (g_hash_table_size(gone) == 0 || g_hash_table_size(fresh) == 0)
        return true;
    g_autoptr(ScScratch) scratch = sc_scratch_new(error);
    g_autoptr(GHashTable) copies = sc_name_map_new();
    if (!scratch || !copy_side(scratch, "old", revision->folder, revision->tree, gone, copies, error) ||
        !copy_side(scratch, "new", revision->folder, working, fresh, copies, error))
        return false;
    g_autoptr(ScExited) paired = sc_git_try(
        scratch,
        SC_GIT("diff", "--no-index", "--find-renames", "-l0", "--diff-filter=R", "--name-status", "-z", "old", "new"),
        NULL, error);
    if (!paired)
        return false;
    if (paired->status > 1)
        return sc_fail(error, "git could not look for renames: %s", g_strstrip(paired->err->str));
    g_autoptr(GPtrArray) fields = sc_git_fields(paired);
    for (guint i = 0; i + 2 < fields->len; i += 3) {
        const char *old_name = g_hash_table_lookup(copies, fields->pdata[i + 1]);
        const char *new_name = g_hash_table_lookup(copies, fields->pdata[i + 2]);
        if (old_name && new_name)
            g_hash_table_replace(renames, g_strdup(new_name), g_strdup(old_name));
    }
    return true;
}
