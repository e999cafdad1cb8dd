/* Quotes for PowerShell. */
#include "base/platform/shell.h"

/* A comma makes a list, and a word that starts with a dash is split at a dot or a colon. */
static bool is_plain(const char *word)
{
    return *word && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=./:")] &&
           !(*word == '-' && strpbrk(word, ".:"));
}

static void append_space(GString *command)
{
    if (command->len > 0)
        g_string_append_c(command, ' ');
}

void sc_user_shell_append(GString *command, const char *word)
{
    /* PowerShell takes the typographic single quotes for plain ones. */
    static const char *const quotes[] = {"'", "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9A", "\xE2\x80\x9B"};
    g_autoptr(GString) inside = g_string_new(word);
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        g_autofree char *doubled = g_strconcat(quotes[i], quotes[i], NULL);
        g_string_replace(inside, quotes[i], doubled, 0);
    }
    append_space(command);
    g_string_append_printf(command, is_plain(word) ? "%s" : "'%s'", inside->str);
}

/* Without the call operator, a quoted name is only a string. */
void sc_user_shell_append_program(GString *command, const char *program)
{
    if (!is_plain(program)) {
        append_space(command);
        g_string_append_c(command, '&');
    }
    sc_user_shell_append(command, program);
}
