/* Whole files, on disk and embedded. */
#include "base/files/files.h"

#include "base/files/embedded.h"

#include <errno.h>

const char *sc_path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *sc_path_relative(const char *path, const char *base)
{
    const size_t drive = sc_path_drive_length(base);
    if (drive != sc_path_drive_length(path) || strncmp(path, base, drive) != 0)
        return g_strdup(path);
    GString *relative = g_string_new(NULL);
    size_t shared = strlen(base) - sc_path_is_root(base);
    while (strncmp(path, base, shared) != 0 || (path[shared] != '/' && path[shared] != '\0')) {
        g_string_append(relative, "../");
        do {
            shared--;
        } while (shared > drive && base[shared] != '/');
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
    const size_t length = strlen(folder) - sc_path_is_root(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static char *destination_of(const char *path, int links_left)
{
    char *real = sc_real_path(path);
    if (real)
        return real;
    g_autofree char *folder = g_path_get_dirname(path);
    if (strcmp(folder, path) == 0)
        return g_strdup(path);
    g_autofree char *real_folder = destination_of(folder, links_left);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *place = sc_path_absolute(name, g_path_is_absolute(real_folder) ? real_folder : NULL);
    /* It may exist after all, behind a `..` that leaves a folder which writing would create. */
    real = sc_real_path(place);
    if (real)
        return real;
    g_autofree char *link = links_left > 0 ? g_file_read_link(place, NULL) : NULL;
    if (!link)
        return g_steal_pointer(&place);
    g_autofree char *target = g_path_is_absolute(link) ? g_strdup(link) : sc_path_join(real_folder, link);
    return destination_of(target, links_left - 1);
}

char *sc_path_destination(const char *path)
{
    enum { MAX_BROKEN_LINKS = 8 };
    return destination_of(path, MAX_BROKEN_LINKS);
}

char *sc_path_without_case(const char *path)
{
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    return g_utf8_casefold(valid, -1);
}

GBytes *sc_file_read(const char *path, size_t limit, GError **error)
{
    GBytes *content = NULL;
    const int failure = sc_system_read(path, limit, &content);
    if (failure == EFBIG)
        sc_fail(error, "%s: larger than the limit of %zu MiB", path, limit / SC_MIB);
    else if (failure)
        sc_fail(error, "%s: cannot read: %s", path, g_strerror(failure));
    return content;
}

char *sc_file_read_text(const char *path, size_t limit, GError **error)
{
    g_autoptr(GBytes) bytes = sc_file_read(path, limit, error);
    return bytes ? sc_text_decode(bytes, path, error) : NULL;
}

static const char *why_unwritten(const char *path, int failure)
{
    if (failure == EACCES && sc_file_is_regular(path) && !sc_file_is_writable(path))
        return "it is read-only; make it writable or check it out, as with `p4 edit`";
    if (failure == EBUSY)
        return "another program has it open; close it there";
    return failure == EINVAL ? "the system allows no file of that name" : g_strerror(failure);
}

bool sc_file_produce(const char *path, ScProducer produce, const void *context, GError **error)
{
    if (*path && G_IS_DIR_SEPARATOR(path[strlen(path) - 1]))
        return sc_fail(error, "%s: cannot write: this names a folder; add a file's name", path);
    const int failure = sc_system_write(path, produce, context);
    return !failure || sc_fail(error, "%s: cannot write: %s", path, why_unwritten(path, failure));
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
    const ScEmbeddedFile *file = sc_embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file->text;
}

GPtrArray *sc_resource_list(const char *folder)
{
    GPtrArray *paths = sc_texts_new();
    for (const ScEmbeddedFile *file = sc_embedded_files; file->path; file++) {
        if (g_str_has_prefix(file->path, folder) && sc_path_file_name(file->path) == file->path + strlen(folder) + 1)
            g_ptr_array_add(paths, g_strdup(file->path));
    }
    return paths;
}

bool sc_is_lfs_pointer(GBytes *bytes)
{
    static const char start[] = "version https://git-lfs.github.com/spec/";
    return g_bytes_get_size(bytes) > strlen(start) && memcmp(g_bytes_get_data(bytes, NULL), start, strlen(start)) == 0;
}

char *sc_content_digest(GBytes *bytes)
{
    size_t left = 0;
    const guchar *at = bytes ? g_bytes_get_data(bytes, &left) : NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    while (left > 0) {
        const guchar *end = memchr(at, '\r', left);
        const size_t length = end ? (size_t)(end - at) : left;
        g_checksum_update(sum, at, (gssize)length);
        at += length + (end != NULL);
        left -= length + (end != NULL);
    }
    return g_strdup(g_checksum_get_string(sum));
}
