#include "base/platform/windows/win32.h"

#include <errno.h>

wchar_t *sc_wide(const char *text)
{
    const int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = g_new0(wchar_t, (size_t)length + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *sc_narrow(const wchar_t *text)
{
    const int length = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = g_malloc0((size_t)length + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, length, NULL, NULL);
    return narrow;
}

static bool hides_device(const char *path, const char *absolute)
{
    const bool is_explicit = G_IS_DIR_SEPARATOR(path[0]) && G_IS_DIR_SEPARATOR(path[1]) && path[2] == '.';
    return g_str_has_prefix(absolute, "//./") && !is_explicit && strpbrk(path, "./\\");
}

bool sc_hides_device(const char *path)
{
    g_autofree char *absolute = sc_full_path(path);
    return hides_device(path, absolute);
}

wchar_t *sc_wide_path(const char *path)
{
    enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 }; /* a folder's path must leave room for an 8.3 name */
    g_autofree char *absolute = sc_full_path(path);
    if (hides_device(path, absolute))
        return sc_wide("");
    if (strlen(absolute) <= LONGEST_PLAIN_PATH)
        return sc_wide(path);
    const bool is_share = g_str_has_prefix(absolute, "//");
    g_autofree char *extended = g_strconcat(is_share ? "//?/UNC" : "//?/", absolute + is_share, NULL);
    return sc_wide(g_strdelimit(extended, "/", '\\'));
}

HANDLE sc_open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    g_autofree wchar_t *wide = sc_wide_path(path);
    HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, disposition,
                              flags, NULL);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

int sc_last_errno(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_UNABLE_TO_REMOVE_REPLACED:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    default:
        return EIO;
    }
}

bool sc_wait_for_file(int *tries)
{
    enum { MAX_TRIES = 7, FIRST_WAIT_MS = 10 };
    if (sc_last_errno() != EACCES || *tries == MAX_TRIES)
        return false;
    Sleep((DWORD)FIRST_WAIT_MS << (*tries)++);
    return true;
}
