/* The file system, the terminal and the program's own process. This folder's headers are all that the rest of the
 * program knows of the operating system; each system implements them in a folder of its own. */
#pragma once

#include "base/platform/path.h"
#include "base/text/text.h"

typedef enum { SC_FILE_REGULAR, SC_FILE_FOLDER, SC_FILE_SPECIAL } ScFileKind;

typedef struct {
    ScFileKind kind;
    int64_t size;
    int64_t modified_ns; /* since 1970 */
    uint64_t device;     /* with `inode`, the same however the file is reached */
    uint64_t inode;
} ScFileStatus;

/* Follows links. Sets errno if it returns false. */
bool sc_file_status(const char *path, ScFileStatus *status);

/* The absolute path with links resolved, or NULL if there is no such file. */
char *sc_real_path(const char *path);

/* The path of the running program, or NULL where the system does not tell. */
char *sc_own_program(void);

/* The path of the program of that name in PATH or, if the name has a folder, there. NULL if there is none. On Windows
 * the extension may be left out. */
char *sc_program_find(const char *name);

/* The folders in which this system's users install a vendor's programs. */
GPtrArray *sc_install_folders(const char *vendor);

/* Where this user's programs keep their caches. */
char *sc_user_cache_folder(void);

bool sc_file_is_regular(const char *path); /* follows links */
bool sc_file_is_link(const char *path);    /* symbolic, or a junction */
bool sc_file_is_writable(const char *path);
void sc_file_make_executable(const char *path);

/* As fopen() in binary mode, for a stream that child processes do not inherit. `mode` is "r" or "a". */
FILE *sc_stream_open(const char *path, const char *mode);

/* Reads to the end of the file or to just past `limit`. Returns the errno of a failure, EFBIG past the limit, or 0. */
int sc_system_read(const char *path, size_t limit, GBytes **content);

typedef void (*ScProducer)(const void *context, FILE *stream);

/* Writes the file beside its place and renames it, so that it is replaced whole. Returns the errno of a failure. */
int sc_system_write(const char *path, ScProducer produce, const void *context);

/* Gives each of the existing files in `paths` its GBytes of `contents`, keeping its owner and mode: all of them or, on
 * a failure, none. Returns the errno of that, and its index in `culprit`. */
int sc_system_replace_all(const GPtrArray *paths, const GPtrArray *contents, guint *culprit);

/* Calls `visit` for each name in the folder. `is_regular` may be false for a regular file, where finding out would take
 * a call of its own. Returns the errno of a failure. */
int sc_folder_visit(const char *folder, void (*visit)(void *context, const char *name, bool is_regular), void *context);

/* Removes a file, or a folder with all that is in it, as far as it can. It follows no link. */
void sc_remove_tree(const char *path);

bool sc_stream_is_terminal(FILE *stream);

/* A hint that what has been written so far may go to the disk now, so that less is left to wait for at the end. */
void sc_stream_start_writeback(FILE *stream);

/* Whether the write that has just failed was to a pipe that nobody reads any more. */
bool sc_stream_lost_reader(FILE *stream);

/* The columns of the terminal on stdout, or 0. */
int sc_terminal_width(void);

/* Makes text UTF-8 and output binary, and a closed pipe or a file size limit a write error instead of the end of the
 * process. On Windows stderr is buffered from then on, so what must show at once is flushed. */
void sc_system_init(void);
