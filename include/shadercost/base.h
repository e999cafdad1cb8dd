/* What every part shares: errors, text, files and embedded data. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* An unknown integer figure. An unknown real is NAN. Neither is ever shown as 0. */
#define SC_UNKNOWN (-1)

#define SC_MIB ((size_t)1024 * 1024)

/* Walks a GPtrArray: SC_EACH (const ScResult, result, results->results) { ... }. `break` and `continue` work. */
#define SC_EACH(Type, item, array)                                                                                     \
    for (Type *item = NULL, **item##_at = (Type **)(array)->pdata,                                                     \
              **item##_end = item##_at ? item##_at + (array)->len : NULL;                                              \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)

/* A digest of the sources that this binary was built from. */
extern const char sc_build_id[];

#define SC_ERROR (sc_error_quark())
GQuark sc_error_quark(void);

/* Sets a message for the user (where, what, and what to do) and returns false. */
bool sc_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Text that cannot drive a terminal or a CI log: control characters other than line breaks and tabs, and the start of
 * a workflow command, are written as escapes. */
char *sc_printable(const char *raw);

/* One line of progress or diagnosis on stderr. */
void sc_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* `; did you mean "x"?` for the nearest of the NULL-terminated `known`, else `; expected one of ...`. */
char *sc_suggest(const char *word, const char *const *known);

/* The index of `word` in the NULL-terminated `words`, whatever its case, or -1. */
int sc_word_index(const char *word, const char *const *words);

/* "s" unless `count` is 1. */
const char *sc_plural(size_t count);

/* Replaces the owned string in `slot` with a copy of `text`. */
void sc_set_text(char **slot, const char *text);

/* Lists of owned strings. sc_texts_add() copies, and leaves out a string that the list already has. */
GPtrArray *sc_texts_new(void);
void sc_texts_add(GPtrArray *texts, const char *text);
bool sc_texts_has(const GPtrArray *texts, const char *text);
void sc_texts_sort(GPtrArray *texts);
char *sc_texts_join(const GPtrArray *texts, const char *separator);

/* Appends a space and `word`, quoted for a shell if it needs that. */
void sc_shell_append(GString *command, const char *word);

/* Whether `path` matches: `*` and `?` stay within a folder, `**` crosses folders, `[ab]` and `{a,b}` choose. A glob
 * with no slash is tried on the file name too, and one that names a folder matches everything below it. */
bool sc_glob_match(const char *glob, const char *path);
bool sc_globs_match(const GPtrArray *globs, const char *path);

/* `path` as seen from the folder `base`. Both are absolute and canonical. */
char *sc_path_relative(const char *path, const char *base);

/* Whether `path` is `folder` or lies below it. Both are absolute and canonical. */
bool sc_path_is_within(const char *path, const char *folder);

/* The whole file, followed by a NUL that the size does not count. A file over `limit` bytes is refused. */
GBytes *sc_file_read(const char *path, size_t limit, GError **error);

/* Valid UTF-8 without a byte-order mark. Bytes that hold a NUL are refused, naming `path`. */
char *sc_text_decode(GBytes *bytes, const char *path, GError **error);

/* sc_file_read(), then sc_text_decode(). */
char *sc_file_read_text(const char *path, size_t limit, GError **error);

/* Writes the file whole or not at all, and creates its folder. */
bool sc_file_write(const char *path, const char *data, size_t length, GError **error);

/* The same for content that is too large to hold in memory first. */
typedef void (*ScProducer)(const void *context, FILE *stream);
bool sc_file_produce(const char *path, ScProducer produce, const void *context, GError **error);
void sc_produce_string(const void *string, FILE *stream); /* a GString */

/* A data file embedded at build time, by its path in the source tree, such as "rules/builtin/loops.yml". */
const char *sc_resource(const char *path);

/* The sorted paths of the embedded files in `folder`. */
GPtrArray *sc_resource_list(const char *folder);
