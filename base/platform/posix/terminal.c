#include "base/platform/system.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

bool sc_stream_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool sc_stream_lost_reader(G_GNUC_UNUSED FILE *stream)
{
    return errno == EPIPE;
}

int sc_terminal_width(void)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size.ws_col;
}

void sc_system_init(void)
{
    /* Only the character set: numbers keep their decimal point. Flags are read as UTF-8 whatever the locale. */
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
    /* Otherwise a thread's heap grows by one page for each system call, and each stalls the other threads. */
    mallopt(M_TOP_PAD, 32 * (int)SC_MIB);
#endif
}
