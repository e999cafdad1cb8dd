/* The `git` program, asked in ways that write nothing. */
#pragma once

#include "shadercost/process.h"

/* Runs git in `folder` with the arguments up to NULL. Any exit status is an answer. */
ScExited *sc_git_try(const char *folder, GBytes *input, GError **error, ...) G_GNUC_NULL_TERMINATED;

/* The same, but a status other than 0 is an error in git's own words. */
ScExited *sc_git(const char *folder, GBytes *input, GError **error, ...) G_GNUC_NULL_TERMINATED;

/* The first line that git prints, or NULL if it fails or prints none. */
char *sc_git_line(const char *folder, ...) G_GNUC_NULL_TERMINATED;

/* The NUL-terminated fields of `-z` output. The list borrows them. */
GPtrArray *sc_git_fields(const ScExited *exited);

/* A file in a commit. */
typedef struct {
    char *id;
    char *path; /* from the top of the repository */
} ScBlob;

/* `content` is empty for a blob that is too large to be a shader. */
typedef void (*ScBlobReader)(const ScBlob *blob, GBytes *content, void *context);

/* Hands each ScBlob's stored content to `reader`, holding only a few in memory at a time. */
bool sc_git_read_blobs(const char *folder, const GPtrArray *blobs, ScBlobReader reader, void *context, GError **error);
