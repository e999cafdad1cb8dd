#include "base/platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 65536 };

/* The console outlives this program, so it is left as it was found. */
static UINT old_code_page;
static struct {
    HANDLE console; /* NULL if the stream is not one */
    DWORD mode;
} old_modes[2];

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

/* _isatty() is true of NUL too, and a console that ignores escape sequences would show them. */
bool sc_stream_is_terminal(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* Windows has no such hint. */
void sc_stream_start_writeback(G_GNUC_UNUSED FILE *stream)
{
}

/* The C runtime has no errno of its own for that. */
bool sc_stream_lost_reader(FILE *stream)
{
    return GetFileType(handle_of(stream)) == FILE_TYPE_PIPE;
}

int sc_terminal_width(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(handle_of(stdout), &screen) ? screen.srWindow.Right - screen.srWindow.Left + 1
                                                                  : 0;
}

void sc_console_restore(void)
{
    for (size_t i = G_N_ELEMENTS(old_modes); i-- > 0;) {
        if (old_modes[i].console)
            SetConsoleMode(old_modes[i].console, old_modes[i].mode);
    }
    if (old_code_page)
        SetConsoleOutputCP(old_code_page);
}

static void leave_console(void)
{
    fflush(NULL);
    sc_console_restore();
}

static void print_to_stdout(const char *text)
{
    fputs(text, stdout);
}

static void print_to_stderr(const char *text)
{
    fputs(text, stderr);
    fflush(stderr);
}

/* Lesser messages are of no use to a user: with no console, GLib warns that it cannot tell the console's code page. */
static void log_to_stderr(const char *domain, GLogLevelFlags level, const char *message, G_GNUC_UNUSED void *unused)
{
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL))
        g_printerr("%s: %s\n", domain ? domain : "shadercost", message);
}

void sc_system_init(void)
{
    /* Children inherit this. On a build machine, nobody would close the box that a crash opens. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    FILE *const streams[G_N_ELEMENTS(old_modes)] = {stdout, stderr};
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        /* A patch must keep the line ends of its file. */
        _setmode(_fileno(streams[i]), _O_BINARY);
        /* Unbuffered, a console would get each byte of a character on its own. */
        setvbuf(streams[i], NULL, _IOFBF, BUFFER_BYTES);
        if (!GetConsoleMode(handle_of(streams[i]), &old_modes[i].mode))
            continue;
        old_modes[i].console = handle_of(streams[i]);
        SetConsoleMode(old_modes[i].console,
                       old_modes[i].mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    if ((old_modes[0].console || old_modes[1].console) && GetConsoleOutputCP() != CP_UTF8) {
        old_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
    /* GLib's own would convert to the console's old code page, even for a pipe. */
    g_set_print_handler(print_to_stdout);
    g_set_printerr_handler(print_to_stderr);
    g_log_set_default_handler(log_to_stderr, NULL);
    atexit(leave_console);
    sc_interrupt_event(); /* from now on, Ctrl-C restores it too */
}
