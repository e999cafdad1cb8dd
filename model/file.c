/* Whole files, on disk and embedded. */
#include "shadercost/base.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

GResource *sc_embedded_get_resource(void);

char *sc_path_relative(const char *path, const char *base)
{
    GString *relative = g_string_new(NULL);
    size_t shared = strcmp(base, "/") == 0 ? 0 : strlen(base);
    while (strncmp(path, base, shared) != 0 || (path[shared] != '/' && path[shared] != '\0')) {
        g_string_append(relative, "../");
        do {
            shared--;
        } while (shared > 0 && base[shared] != '/');
    }
    g_string_append(relative, path + shared + (path[shared] == '/'));
    if (g_str_has_suffix(relative->str, "/"))
        g_string_truncate(relative, relative->len - 1);
    if (relative->len == 0)
        g_string_append_c(relative, '.');
    return g_string_free(relative, FALSE);
}

bool sc_path_is_within(const char *path, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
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

GBytes *sc_file_read(const char *path, size_t limit, GError **error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        sc_fail(error, "%s: cannot read: %s", path, g_strerror(errno));
        return NULL;
    }
    struct stat status;
    const size_t expected = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    g_autoptr(GString) content = g_string_sized_new(expected > limit ? 0 : expected + 65);
    const int failure = expected > limit ? 0 : read_all(file, limit, content);
    close(file);
    if (failure) {
        sc_fail(error, "%s: cannot read: %s", path, g_strerror(failure));
        return NULL;
    }
    if (expected > limit || content->len > limit) {
        sc_fail(error, "%s: larger than the limit of %zu MiB", path, limit / SC_MIB);
        return NULL;
    }
    return g_string_free_to_bytes(g_steal_pointer(&content));
}

char *sc_text_decode(GBytes *bytes, const char *path, GError **error)
{
    size_t length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    if (length == 0)
        return g_strdup("");
    if (memchr(data, '\0', length)) {
        sc_fail(error, "%s: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8", path);
        return NULL;
    }
    const size_t mark = length >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return g_utf8_make_valid(data + mark, (gssize)(length - mark));
}

char *sc_file_read_text(const char *path, size_t limit, GError **error)
{
    g_autoptr(GBytes) bytes = sc_file_read(path, limit, error);
    return bytes ? sc_text_decode(bytes, path, error) : NULL;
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

bool sc_file_produce(const char *path, ScProducer produce, const void *context, GError **error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    g_autofree char *behind_link = realpath(path, NULL);
    /* A device or a pipe cannot be replaced by renaming. */
    const bool is_special = exists && (!S_ISREG(status.st_mode) || g_str_has_prefix(path, "/dev/std"));
    const int failure = is_special
                            ? fill(fopen(path, "ab"), produce, context, false)
                            : write_aside(behind_link ? behind_link : path, exists ? &status : NULL, produce, context);
    return !failure || sc_fail(error, "%s: cannot write: %s", path, g_strerror(failure));
}

void sc_produce_string(const void *string, FILE *stream)
{
    const GString *text = string;
    if (text->len > 0)
        fwrite(text->str, 1, text->len, stream);
}

bool sc_file_write(const char *path, const char *data, size_t length, GError **error)
{
    const GString text = {(char *)data, length, 0};
    return sc_file_produce(path, sc_produce_string, &text, error);
}

const char *sc_resource(const char *path)
{
    g_autofree char *rooted = g_strconcat("/", path, NULL);
    g_autoptr(GBytes) bytes = g_resource_lookup_data(sc_embedded_get_resource(), rooted, 0, NULL);
    /* The data is part of the binary, so it outlives `bytes`. */
    return bytes ? g_bytes_get_data(bytes, NULL) : NULL;
}

GPtrArray *sc_resource_list(const char *folder)
{
    g_autofree char *rooted = g_strconcat("/", folder, NULL);
    g_auto(GStrv) names = g_resource_enumerate_children(sc_embedded_get_resource(), rooted, 0, NULL);
    GPtrArray *paths = sc_texts_new();
    for (char **name = names; name && *name; name++)
        g_ptr_array_add(paths, g_build_filename(folder, *name, NULL));
    sc_texts_sort(paths);
    return paths;
}
