/* Windows has many spellings of one path. These functions give the one that path.h describes. */
#include "base/platform/windows/win32.h"

char *sc_path_use_slashes(char *path)
{
    return path ? g_strdelimit(path, "\\", '/') : NULL;
}

size_t sc_path_drive_length(const char *path)
{
    const char *below_root = g_path_skip_root(path);
    const size_t length = below_root ? (size_t)(below_root - path) : 0;
    if (length == 0 || (G_IS_DIR_SEPARATOR(path[0]) && !G_IS_DIR_SEPARATOR(path[1])))
        return 0;
    return length - G_IS_DIR_SEPARATOR(path[length - 1]);
}

/* Takes over an absolute path, which may be in the extended form, \\?\C:\a. */
static char *canonical(char *absolute)
{
    g_autoptr(GString) given = g_string_new(sc_path_use_slashes(absolute));
    g_free(absolute);
    if (g_str_has_prefix(given->str, "//?/UNC/"))
        g_string_erase(given, 2, strlen("?/UNC/"));
    else if (g_str_has_prefix(given->str, "//?/") && given->str[4] && given->str[5] == ':')
        g_string_erase(given, 0, strlen("//?/"));
    const size_t drive = sc_path_drive_length(given->str);
    given->str[0] = g_ascii_toupper(given->str[0]);
    const char *below = given->str + drive + strspn(given->str + drive, "/");
    g_autofree char *rooted = g_strconcat("/", below, NULL);
    g_autofree char *tidy = sc_path_use_slashes(g_canonicalize_filename(rooted, NULL));
    return g_strdup_printf("%.*s%s", (int)drive, given->str, tidy);
}

char *sc_full_path(const char *path)
{
    g_autofree wchar_t *wide = sc_wide(*path ? path : ".");
    const DWORD size = GetFullPathNameW(wide, 0, NULL, NULL);
    g_autofree wchar_t *full = g_new0(wchar_t, size + 1);
    if (size > 0 && GetFullPathNameW(wide, size, full, NULL) > 0)
        return canonical(sc_narrow(full));
    g_autofree char *here = g_get_current_dir();
    return canonical(sc_path_join(here, path));
}

/* Gives each name that exists the case that the disk has, and its long form for one such as PROGRA~1. */
static char *spelled_as_on_disk(const char *path)
{
    const size_t drive = sc_path_drive_length(path);
    if (sc_path_is_root(path))
        return g_strdup(path);
    GString *spelled = g_string_new_len(path, (gssize)drive);
    g_auto(GStrv) names = g_strsplit(path + drive + 1, "/", -1);
    for (char **name = names; *name; name++) {
        const size_t start = g_string_append_c(spelled, '/')->len;
        g_autofree wchar_t *wide = sc_wide_path(g_string_append(spelled, *name)->str);
        WIN32_FIND_DATAW entry;
        HANDLE search = strpbrk(*name, "*?<>\"") ? INVALID_HANDLE_VALUE : FindFirstFileW(wide, &entry);
        if (search == INVALID_HANDLE_VALUE)
            continue;
        FindClose(search);
        g_autofree char *on_disk = sc_narrow(entry.cFileName);
        g_string_append(g_string_truncate(spelled, start), on_disk);
    }
    return g_string_free(spelled, FALSE);
}

char *sc_path_absolute(const char *path, const char *base)
{
    if (!base) {
        const bool is_device = sc_hides_device(path);
        g_autofree char *absolute = sc_full_path(is_device ? "." : path);
        g_autofree char *spelled = spelled_as_on_disk(absolute);
        return is_device ? sc_path_absolute(path, spelled) : g_steal_pointer(&spelled);
    }
    if (sc_path_drive_length(path) > 0)
        return canonical(g_strdup(path));
    if (G_IS_DIR_SEPARATOR(path[0]))
        return canonical(g_strdup_printf("%.*s%s", (int)sc_path_drive_length(base), base, path));
    return canonical(sc_path_join(base, path));
}

char *sc_real_path(const char *path)
{
    g_auto(ScHandle) file = sc_open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return NULL;
    /* Some drivers, such as those of RAM disks, cannot tell. */
    const DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    g_autofree wchar_t *final = g_new0(wchar_t, size + 2);
    if (size == 0 || GetFinalPathNameByHandleW(file, final, size + 1, 0) == 0)
        return sc_path_absolute(path, NULL);
    return canonical(sc_narrow(final));
}

static void add_if_matching(GPtrArray *paths, const char *pattern, const WIN32_FIND_DATAW *entry)
{
    const char *slash = strrchr(pattern, '/');
    const char *last = slash ? slash + 1 : pattern;
    g_autofree char *name = sc_narrow(entry->cFileName);
    g_autofree char *folded_name = g_utf8_casefold(name, -1);
    g_autofree char *folded_pattern = g_utf8_casefold(last, -1);
    /* Windows also matches short names, so that *.json would find a.jsonl. */
    if (name[0] != '.' && g_pattern_match_simple(folded_pattern, folded_name))
        g_ptr_array_add(paths, g_strdup_printf("%.*s%s", (int)(last - pattern), pattern, name));
}

void sc_operands_expand(char ***operands)
{
    g_autoptr(GPtrArray) expanded = sc_texts_new();
    for (char **operand = *operands; *operand; operand++) {
        g_autoptr(GPtrArray) matches = sc_texts_new();
        g_autofree wchar_t *wide = sc_wide(sc_path_use_slashes(*operand));
        WIN32_FIND_DATAW entry;
        HANDLE search = strpbrk(*operand, "*?") ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
        if (search != INVALID_HANDLE_VALUE) {
            do {
                add_if_matching(matches, *operand, &entry);
            } while (FindNextFileW(search, &entry));
            FindClose(search);
        }
        if (matches->len == 0)
            g_ptr_array_add(matches, g_strdup(*operand));
        sc_texts_sort(matches);
        g_ptr_array_extend_and_steal(expanded, g_steal_pointer(&matches));
    }
    g_ptr_array_add(expanded, NULL);
    g_strfreev(*operands);
    *operands = (char **)g_ptr_array_steal(expanded, NULL);
}
