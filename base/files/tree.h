/* The files that a sweep sees: the disk, or the disk with some files as another revision had them.
 * Paths are absolute and canonical. Reading is safe from several threads.
 * A path in the wrong letter case names nothing, even where the disk ignores case, so every system sees the same files.
 * Discovery, the rules and the patch stage must see the disk only through it, as cached findings rest on its journal.
 */
#pragma once

#include "base/files/files.h"

#define SC_MAX_FILE_BYTES (16 * SC_MIB)

typedef struct ScTree ScTree;

ScTree *sc_tree_new(void);
void sc_tree_free(ScTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScTree, sc_tree_free)

/* From now on `path` holds a copy of `content`, or does not exist if that is NULL. */
void sc_tree_override(ScTree *tree, const char *path, GBytes *content);

/* The paths that sc_tree_override() was given. The list borrows them. */
GList *sc_tree_overridden(const ScTree *tree);

bool sc_tree_has_file(ScTree *tree, const char *path);

/* The file whose path differs from `path` in letter case at most, or NULL. */
char *sc_tree_find_in_any_case(ScTree *tree, const char *path);

/* Whether the disk has `path`, or a folder on the way to it, only in another letter case. */
bool sc_tree_has_other_case(ScTree *tree, const char *path);

/* Fails, giving the right spelling, if the disk has that file or folder only in another letter case. */
bool sc_tree_check_case(ScTree *tree, const char *path, GError **error);

/* As sc_file_read(). Each file is read once, so a sweep sees one version of it. */
GBytes *sc_tree_read(ScTree *tree, const char *path, GError **error);

/* Makes `path` read as `text`, though the tree neither has nor lists it. */
void sc_tree_supply(ScTree *tree, const char *path, const char *text);

/* The sorted paths of the files below `folder`, leaving out hidden ones. Links are followed, but never round a loop. */
GPtrArray *sc_tree_list(ScTree *tree, const char *folder, GError **error);

/* The sorted names in one folder on the disk, leaving out hidden ones. */
GPtrArray *sc_tree_names(ScTree *tree, const char *folder);

/* As sc_real_path(). */
char *sc_tree_real_path(ScTree *tree, const char *path);
