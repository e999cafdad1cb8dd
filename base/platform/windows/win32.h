/* What the files of this folder share. The program's text is UTF-8, and Windows' is UTF-16. */
#pragma once

#include "base/platform/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* A handle that is closed at the end of its block, as g_auto(ScHandle). NULL is none. */
typedef HANDLE ScHandle;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(ScHandle, CloseHandle, NULL)

/* Bytes that are not UTF-8, and halves of surrogate pairs, become U+FFFD. */
wchar_t *sc_wide(const char *text);
char *sc_narrow(const wchar_t *text);

/* The canonical path that this process means by one such as "a", "\a" or "D:a". It does not ask the disk (path.c). */
char *sc_full_path(const char *path);

/* Whether a path that looks like a file's, such as "shaders/aux.frag", would open a device. "NUL" does not look so. */
bool sc_hides_device(const char *path);

/* A path as Windows' functions take it, however long it is. One that hides a device becomes one that names nothing. */
wchar_t *sc_wide_path(const char *path);

/* Opens a file without keeping others from reading, writing or replacing it. NULL on failure. */
HANDLE sc_open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags);

/* The errno that is nearest to GetLastError(). */
int sc_last_errno(void);

/* Virus scanners and indexers hold a file for a moment after it was written. After a call on a file has failed, this
 * waits and returns true if it is worth another try. `tries` starts at 0. */
bool sc_wait_for_file(int *tries);

/* Is set on an interrupt, and stays so. The first call starts to catch them (interrupt.c). */
HANDLE sc_interrupt_event(void);

/* Puts back the console's code page and modes (terminal.c). */
void sc_console_restore(void);
