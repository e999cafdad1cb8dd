#include "base/platform/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define MODIFIED st_mtimespec
#else
#define MODIFIED st_mtim
#endif

bool sc_file_status(const char *path, ScFileStatus *status)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    const ScFileKind other_kind = S_ISDIR(found.st_mode) ? SC_FILE_FOLDER : SC_FILE_SPECIAL;
    *status = (ScFileStatus){.kind = S_ISREG(found.st_mode) ? SC_FILE_REGULAR : other_kind,
                             .size = found.st_size,
                             .modified_ns = found.MODIFIED.tv_sec * INT64_C(1000000000) + found.MODIFIED.tv_nsec,
                             .device = (uint64_t)found.st_dev,
                             .inode = found.st_ino};
    return true;
}

char *sc_real_path(const char *path)
{
    return realpath(path, NULL);
}

bool sc_file_is_regular(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool sc_file_is_link(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

bool sc_file_is_writable(const char *path)
{
    /* access() lets root write anything, but a read-only file may be one that is not checked out. */
    struct stat status;
    return access(path, W_OK) == 0 && stat(path, &status) == 0 && (S_ISDIR(status.st_mode) || (status.st_mode & 0222));
}

void sc_file_make_executable(const char *path)
{
    chmod(path, 0700);
}

FILE *sc_stream_open(const char *path, const char *mode)
{
    const int file = open(path, O_CLOEXEC | (*mode == 'a' ? O_WRONLY | O_CREAT | O_APPEND : O_RDONLY), 0666);
    FILE *stream = file < 0 ? NULL : fdopen(file, mode);
    if (file >= 0 && !stream)
        close(file);
    return stream;
}

/* Reads to the end, or to just past the limit. Returns the errno of a failure. */
static int read_all(int file, size_t limit, GString *content)
{
    while (content->len <= limit) {
        const size_t used = content->len;
        const size_t room = MAX(content->allocated_len - used - 1, 64);
        g_string_set_size(content, used + room);
        const ssize_t count = read(file, content->str + used, room);
        g_string_set_size(content, used + (size_t)MAX(count, 0));
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return errno;
    }
    return 0;
}

int sc_system_read(const char *path, size_t limit, GBytes **content)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    struct stat status;
    const size_t expected = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    g_autoptr(GString) text = g_string_sized_new(expected > limit ? 0 : expected + 65);
    const int failure = expected > limit ? EFBIG : read_all(file, limit, text);
    close(file);
    if (failure || text->len > limit)
        return failure ? failure : EFBIG;
    *content = g_string_free_to_bytes(g_steal_pointer(&text));
    return 0;
}

void sc_stream_start_writeback(G_GNUC_UNUSED FILE *stream)
{
#ifdef SYNC_FILE_RANGE_WRITE
    const int before = errno;
    sync_file_range(fileno(stream), 0, 0, SYNC_FILE_RANGE_WRITE);
    errno = before;
#endif
}

/* Closes the stream. Returns the errno of a failure. */
static int fill(FILE *stream, ScProducer produce, const void *context, bool must_reach_disk)
{
    if (!stream)
        return errno;
    produce(context, stream);
    const bool is_written = !ferror(stream) && fflush(stream) == 0 && (!must_reach_disk || fsync(fileno(stream)) == 0);
    const int failure = is_written ? 0 : errno;
    return fclose(stream) == 0 || failure ? failure : errno;
}

/* `old` describes the file that is replaced, if there is one. */
static int write_aside(const char *path, const struct stat *old, ScProducer produce, const void *context)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *aside = g_build_filename(folder, ".shadercost-XXXXXX", NULL);
    const int file = g_mkdir_with_parents(folder, 0777) == 0 ? g_mkstemp_full(aside, O_WRONLY | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        return errno;
    if (old)
        fchmod(file, old->st_mode & 0777);
    int failure = fill(fdopen(file, "wb"), produce, context, old != NULL);
    if (!failure && rename(aside, path) != 0)
        failure = errno;
    if (failure)
        unlink(aside);
    return failure;
}

int sc_system_write(const char *path, ScProducer produce, const void *context)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    /* A device or a pipe cannot be replaced by renaming. */
    if (exists && (!S_ISREG(status.st_mode) || g_str_has_prefix(path, "/dev/std")))
        return fill(fopen(path, "ab"), produce, context, false);
    g_autofree char *behind_link = realpath(path, NULL);
    return write_aside(behind_link ? behind_link : path, exists ? &status : NULL, produce, context);
}

int sc_folder_visit(const char *folder, void (*visit)(void *context, const char *name, bool is_regular), void *context)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return errno;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name, entry->d_type == DT_REG);
    }
    closedir(listing);
    return 0;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

void sc_remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
