/* Commands that are suggested to the user, for the system's usual shell: sh, or PowerShell on Windows. */
#pragma once

#include "base/text/text.h"

/* Appends `word`, after a space unless it is the first, and quoted if it needs that. */
void sc_user_shell_append(GString *command, const char *word);

/* The same for the word that names the program. */
void sc_user_shell_append_program(GString *command, const char *program);

/* One argument, quoted if it needs that. */
static inline char *sc_user_shell_word(const char *word)
{
    GString *quoted = g_string_new(NULL);
    sc_user_shell_append(quoted, word);
    return g_string_free(quoted, FALSE);
}
