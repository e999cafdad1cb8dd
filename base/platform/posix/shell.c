#include "base/platform/shell.h"

void sc_user_shell_append(GString *command, const char *word)
{
    sc_shell_append(command, word);
}

void sc_user_shell_append_program(GString *command, const char *program)
{
    sc_shell_append(command, program);
}
