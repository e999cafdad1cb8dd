#include "pipeline/01-discover/named_paths.h"

#include "base/files/files.h"
#include "parsers/source/sniff.h"

#define SEPARATORS "= ,:;'\"@<>()|"

/* A larger folder is no folder of includes. The command then has only what `depends` matches in it. */
enum { MAX_FILES_IN_FOLDER = 1000 };
#define MAX_INCLUDE_BYTES SC_MIB

typedef struct {
    size_t start; /* in the word */
    char *path;
    bool is_in_project;
    bool is_folder;
} Named;

static void named_clear(void *named)
{
    g_free(((Named *)named)->path);
}

/* The repository that holds `folder`, or else that folder. A root also holds the system's own files, so it is a
 * project only as a repository with a drive of its own. NULL if there is none. */
static char *project_round(const char *folder)
{
    for (g_autofree char *top = g_strdup(folder); strcmp(top, "/") != 0;) {
        g_autofree char *git = sc_path_join(top, ".git");
        if (g_file_test(git, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&top);
        if (sc_path_is_root(top))
            break;
        g_autofree char *parent = g_path_get_dirname(top);
        sc_set_text(&top, parent);
    }
    return sc_path_is_root(folder) ? NULL : g_strdup(folder);
}

static bool is_in_project(const ScConfig *config, const char *path)
{
    g_autofree char *project = project_round(config->folder);
    g_autofree char *real = project ? sc_real_path(project) : NULL;
    return project && (sc_path_is_within(path, project) || (real && sc_path_is_within(path, real)));
}

/* As in "/a", "-I/a", "--path=/a:/b" and, on Windows, "-IC:\a". */
static bool starts_path(const char *word, size_t at)
{
    size_t start = at;
    while (start > 0 && !strchr(SEPARATORS, word[start - 1]))
        start--;
    return g_path_is_absolute(word + at) &&
           (start == at || (word[start] == '-' && !memchr(word + start, '/', at - start)));
}

/* A path may hold separators itself, so the longest that exists is taken. Returns its length. */
static size_t path_length(ScTree *tree, const char *text)
{
    const size_t drive = sc_path_drive_length(text);
    const size_t shortest = drive + strcspn(text + drive, SEPARATORS);
    for (size_t length = strlen(text); length > shortest; length--) {
        g_autofree char *path = !text[length] || strchr(SEPARATORS, text[length]) ? g_strndup(text, length) : NULL;
        if (path && (sc_tree_has_file(tree, path) || g_file_test(path, G_FILE_TEST_IS_DIR)))
            return length;
    }
    return shortest;
}

/* A compiled program needs its libraries beside it, and so runs where it is. */
static bool is_binary(ScTree *tree, const char *path)
{
    g_autoptr(GBytes) bytes = sc_tree_read(tree, path, NULL);
    return !bytes || (g_bytes_get_size(bytes) > 0 && memchr(g_bytes_get_data(bytes, NULL), 0, g_bytes_get_size(bytes)));
}

static GArray *paths_in_word(const ScFinder *finder, guint index)
{
    const char *word = finder->set->prepare->command->pdata[index];
    GArray *paths = g_array_new(FALSE, FALSE, sizeof(Named));
    g_array_set_clear_func(paths, named_clear);
    for (size_t at = 0; word[at]; at++) {
        if (!starts_path(word, at))
            continue;
        const size_t length = path_length(finder->tree, word + at);
        g_autofree char *written = g_strndup(word + at, length);
        Named named = {at, .path = sc_path_absolute(written, NULL)};
        named.is_folder = g_file_test(named.path, G_FILE_TEST_IS_DIR) && written[strspn(written, "/")];
        named.is_in_project =
            is_in_project(finder->config, named.path) && (index > 0 || !is_binary(finder->tree, named.path));
        g_array_append_val(paths, named);
        at += length - 1;
    }
    return paths;
}

static bool depend_on_folder(ScFinder *finder, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) files = sc_tree_list(finder->tree, folder, error);
    for (guint i = 0; files && files->len <= MAX_FILES_IN_FOLDER && i < files->len; i++) {
        const char *path = files->pdata[i];
        ScFileStatus status;
        const bool is_large = sc_file_status(path, &status) && status.size > (int64_t)MAX_INCLUDE_BYTES;
        if (!is_large && !sc_stage_of_name(path) && sc_tree_has_file(finder->tree, path))
            sc_texts_add(finder->depends, path);
    }
    return files != NULL;
}

bool sc_named_paths_find_depends(ScFinder *finder, GError **error)
{
    for (guint i = 0; i < finder->set->prepare->command->len; i++) {
        g_autoptr(GArray) paths = paths_in_word(finder, i);
        for (guint j = 0; j < paths->len; j++) {
            const Named *named = &g_array_index(paths, Named, j);
            if (named->is_in_project && sc_tree_has_file(finder->tree, named->path))
                sc_texts_add(finder->depends, named->path);
            else if (named->is_in_project && !depend_on_folder(finder, named->path, error))
                return false;
        }
    }
    return true;
}

bool sc_named_paths_describe(const ScFinder *finder, GString *key)
{
    for (guint i = 0; i < finder->set->prepare->command->len; i++) {
        g_autoptr(GArray) paths = paths_in_word(finder, i);
        for (guint j = 0; j < paths->len; j++) {
            const Named *named = &g_array_index(paths, Named, j);
            ScFileStatus status;
            if (named->is_in_project || !sc_file_status(named->path, &status) || status.kind == SC_FILE_SPECIAL)
                continue;
            if (named->is_folder)
                return false;
            const bool is_small = status.kind == SC_FILE_REGULAR && status.size <= (int64_t)MAX_INCLUDE_BYTES;
            g_autoptr(GBytes) bytes = is_small ? sc_tree_read(finder->tree, named->path, NULL) : NULL;
            g_autofree char *digest = sc_code_digest(bytes);
            g_string_append_printf(key, "\nnamed %jd %jd %s", (intmax_t)status.size,
                                   bytes ? 0 : (intmax_t)status.modified_ns, digest);
        }
    }
    return true;
}

char *sc_path_in_scratch(const char *path, const char *scratch)
{
    return sc_path_join(scratch, path + sc_path_drive_length(path));
}

/* Does the same to the absolute path at `start`. */
static void move_to_scratch(GString *text, size_t start, const char *scratch)
{
    g_string_erase(text, (gssize)start, (gssize)sc_path_drive_length(text->str + start));
    g_string_insert(text, (gssize)start, scratch);
}

char *sc_named_paths_in_word(const ScFinder *finder, guint index, const char *scratch)
{
    GString *word = g_string_new(finder->set->prepare->command->pdata[index]);
    g_autoptr(GArray) paths = paths_in_word(finder, index);
    for (guint i = paths->len; i-- > 0;) {
        const Named *named = &g_array_index(paths, Named, i);
        if (!named->is_in_project)
            continue;
        move_to_scratch(word, named->start, scratch);
        g_autofree char *copy = sc_path_in_scratch(named->path, scratch);
        if (named->is_folder)
            g_mkdir_with_parents(copy, 0700);
    }
    return g_string_free(word, FALSE);
}

/* Whether `text` starts with `path`, as this system reads paths. */
static bool starts_with_path(const char *text, const char *path)
{
    if (sc_path_drive_length(path) == 0)
        return g_str_has_prefix(text, path);
    for (; *path; path++, text++) {
        if (*path == '/' ? !G_IS_DIR_SEPARATOR(*text) : g_ascii_tolower(*text) != g_ascii_tolower(*path))
            return false;
    }
    return true;
}

GBytes *sc_named_paths_in_file(const ScFinder *finder, GBytes *content, const char *scratch)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(content, &size);
    g_autofree char *project = project_round(finder->config->folder);
    if (size == 0 || memchr(data, 0, size) || !project)
        return g_bytes_ref(content);
    GString *text = g_string_new_len(data, (gssize)size);
    const size_t length = strlen(project) - sc_path_is_root(project);
    for (size_t at = 0; at < text->len; at++) {
        const char *found = text->str + at;
        if (g_ascii_tolower(*found) != g_ascii_tolower(*project) || !starts_with_path(found, project))
            continue;
        const bool is_inner =
            at > 0 && (g_ascii_isalnum(found[-1]) || strchr("._}", found[-1])) && !(at > 1 && found[-2] == '-');
        if (is_inner || g_ascii_isalnum(found[length]) || (found[length] && strchr("._-", found[length])))
            continue;
        move_to_scratch(text, at, scratch);
        at += strlen(scratch) + length - sc_path_drive_length(project) - 1;
    }
    return g_string_free_to_bytes(text);
}
