/* Writes and removes files. A new file is written beside the old, and only then do they change places. */
#include "base/platform/interrupt.h"
#include "base/platform/windows/win32.h"

#include <errno.h>
#include <io.h>

static void remove_file(const char *path)
{
    g_autofree wchar_t *wide = sc_wide_path(path);
    if (!sc_file_is_writable(path))
        SetFileAttributesW(wide, FILE_ATTRIBUTE_NORMAL);
    for (int tries = 0; !DeleteFileW(wide) && sc_wait_for_file(&tries);)
        ;
}

static void remove_entry(void *folder, const char *name, G_GNUC_UNUSED bool is_regular)
{
    g_autofree char *path = sc_path_join(folder, name);
    sc_remove_tree(path);
}

void sc_remove_tree(const char *path)
{
    if (sc_file_is_regular(path)) {
        remove_file(path);
        return;
    }
    if (!sc_file_is_link(path))
        sc_folder_visit(path, remove_entry, (void *)path);
    g_autofree wchar_t *wide = sc_wide_path(path);
    for (int tries = 0; !RemoveDirectoryW(wide) && sc_wait_for_file(&tries);)
        ;
}

/* Returns the errno of a failure, as do the other functions here. */
static int move_file(const char *from, const char *to)
{
    g_autofree wchar_t *wide_from = sc_wide_path(from);
    g_autofree wchar_t *wide_to = sc_wide_path(to);
    for (int tries = 0; !MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING);) {
        if (!sc_wait_for_file(&tries))
            return sc_last_errno();
    }
    return 0;
}

/* g_mkdir_with_parents() stops at MAX_PATH. */
static int make_folders(const char *path)
{
    ScFileStatus status;
    if (sc_file_status(path, &status))
        return status.kind == SC_FILE_FOLDER ? 0 : ENOTDIR;
    if (sc_path_is_root(path))
        return errno;
    g_autofree char *parent = g_path_get_dirname(path);
    const int failure = make_folders(parent);
    g_autofree wchar_t *wide = sc_wide_path(path);
    return failure || CreateDirectoryW(wide, NULL) || GetLastError() == ERROR_ALREADY_EXISTS ? failure
                                                                                             : sc_last_errno();
}

static int fill(const char *path, ScProducer produce, const void *context, bool must_reach_disk)
{
    FILE *stream = sc_stream_open(path, "a");
    if (!stream)
        return errno;
    produce(context, stream);
    const bool is_written =
        !ferror(stream) && fflush(stream) == 0 && (!must_reach_disk || _commit(_fileno(stream)) == 0);
    const int failure = is_written ? 0 : errno;
    return fclose(stream) == 0 || failure ? failure : errno;
}

/* A path in the same folder that no file has. */
static char *path_beside(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *name = g_strconcat(".shadercost-", unique, NULL);
    return sc_path_join(folder, name);
}

/* Windows says only "access denied" of a file that cannot be replaced because another program has it open. */
static int busy_if_held(int failure, const char *path)
{
    if (failure != EACCES)
        return failure;
    g_autofree wchar_t *wide = sc_wide_path(path);
    HANDLE alone = CreateFileW(wide, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (alone == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION ? EBUSY : failure;
    CloseHandle(alone);
    return failure;
}

int sc_system_write(const char *path, ScProducer produce, const void *context)
{
    g_autofree char *name = g_path_get_basename(path);
    if (sc_hides_device(path) || strpbrk(name, "<>\"|?*"))
        return EINVAL;
    ScFileStatus status;
    const bool exists = sc_file_status(path, &status);
    /* A device or a pipe cannot be replaced by renaming. */
    if (exists && status.kind != SC_FILE_REGULAR)
        return fill(path, produce, context, false);
    if (exists && !sc_file_is_writable(path))
        return EACCES;
    g_autofree char *behind_link = exists ? sc_real_path(path) : NULL;
    g_autofree char *target = sc_full_path(behind_link ? behind_link : path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *aside = path_beside(target);
    int failure = make_folders(folder);
    failure = failure ? failure : fill(aside, produce, context, exists);
    failure = failure ? failure : busy_if_held(move_file(aside, target), target);
    if (failure)
        remove_file(aside);
    return failure;
}

static void produce_bytes(const void *bytes, FILE *stream)
{
    size_t size = 0;
    const void *data = g_bytes_get_data((GBytes *)bytes, &size);
    if (size > 0)
        fwrite(data, 1, size, stream);
}

/* This keeps the old file's permissions and attributes, and leaves it at `backup`. */
static int replace(const char *aside, const char *path, const char *backup)
{
    g_autofree wchar_t *wide_aside = sc_wide_path(aside);
    g_autofree wchar_t *wide_path = sc_wide_path(path);
    g_autofree wchar_t *wide_backup = sc_wide_path(backup);
    for (int tries = 0;
         !ReplaceFileW(wide_path, wide_aside, wide_backup, REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL);) {
        if (!sc_wait_for_file(&tries))
            return sc_last_errno();
    }
    return 0;
}

int sc_system_replace_all(const GPtrArray *paths, const GPtrArray *contents, guint *culprit)
{
    sc_interrupt_hold();
    g_autoptr(GPtrArray) asides = sc_texts_new();
    g_autoptr(GPtrArray) backups = sc_texts_new();
    int failure = 0;
    for (guint i = 0; !failure && i < paths->len; i++) {
        *culprit = i;
        g_ptr_array_add(asides, path_beside(paths->pdata[i]));
        failure = fill(asides->pdata[i], produce_bytes, contents->pdata[i], true);
    }
    for (guint i = 0; !failure && i < paths->len; i++) {
        *culprit = i;
        g_ptr_array_add(backups, g_strconcat(asides->pdata[i], ".old", NULL));
        failure = busy_if_held(replace(asides->pdata[i], paths->pdata[i], backups->pdata[i]), paths->pdata[i]);
    }
    for (guint i = 0; i < backups->len; i++) {
        if (failure)
            move_file(backups->pdata[i], paths->pdata[i]);
        else
            remove_file(backups->pdata[i]);
    }
    SC_EACH (const char, aside, asides)
        remove_file(aside);
    sc_interrupt_release();
    return failure;
}
