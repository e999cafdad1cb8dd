/* Paths, globs, whole files, and the data that is embedded in the program. */
#pragma once

#include "base/files/encoding.h"
#include "base/platform/system.h"

/* Whether `path` matches: `*` and `?` stay within a folder, `**` crosses folders, `[ab]` and `{a,b}` choose. A glob
 * with no slash is tried on the file name too, and one that names a folder matches everything below it. */
bool sc_glob_match(const char *glob, const char *path);
bool sc_globs_match(const GPtrArray *globs, const char *path);

/* Braces multiply the work of a match, so a user's glob must pass this first. The error starts with `place`. */
bool sc_glob_check(const char *glob, const char *place, GError **error);
bool sc_globs_check(const GPtrArray *globs, const char *place, GError **error);

/* The last component of a path that is written with slashes, within that path. What precedes it is the folder. */
const char *sc_path_file_name(const char *path);

/* A key that is the same for paths that differ only in letter case. */
char *sc_path_without_case(const char *path);

/* `path` as seen from the folder `base`. Both are absolute and canonical. On another drive it stays absolute. */
char *sc_path_relative(const char *path, const char *base);

/* Whether `path` is `folder` or lies below it. Both are absolute and canonical. */
bool sc_path_is_within(const char *path, const char *folder);

/* The absolute path that writing to `path` would reach, with links resolved. Neither it nor its folder need exist. */
char *sc_path_destination(const char *path);

/* The whole file, followed by a NUL that the size does not count. A file over `limit` bytes is refused. */
GBytes *sc_file_read(const char *path, size_t limit, GError **error);

/* Whether a checkout holds Git LFS's pointer in place of the file. */
bool sc_is_lfs_pointer(GBytes *bytes);

/* SHA-256 in hex, the same whichever line ends a checkout has. Takes NULL, as an empty file. */
char *sc_content_digest(GBytes *bytes);

/* sc_file_read(), then sc_text_decode(). */
char *sc_file_read_text(const char *path, size_t limit, GError **error);

/* Writes the file whole or not at all, and creates its folder. */
bool sc_file_write(const char *path, const char *data, size_t length, GError **error);

/* The same for content that is too large to hold in memory first. */
bool sc_file_produce(const char *path, ScProducer produce, const void *context, GError **error);
void sc_produce_string(const void *string, FILE *stream); /* a GString */

/* A data file embedded at build time, by its path in the source tree, such as "rules/builtin/loops.yml". */
const char *sc_resource(const char *path);

/* The sorted paths of the embedded files in `folder`. */
GPtrArray *sc_resource_list(const char *folder);

/* A digest of the sources that this program was built from. */
extern const char sc_build_id[];
