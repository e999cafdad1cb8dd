/* The command that reproduces a result. */
#include "pipeline/02-compile/engine.h"

#include "base/platform/shell.h"

static void append_path(GString *command, const char *path)
{
    g_autofree char *safe = g_strconcat(*path == '-' ? "./" : "", path, NULL);
    sc_user_shell_append(command, safe);
}

static void append_own_command(GString *command, const char *name, const ScConfig *config, const ScCompileInput *input)
{
    g_string_append(command, "shadercost ");
    g_string_append(command, name);
    append_path(command, input->shader);
    if (*input->permutation) {
        sc_user_shell_append(command, "--permutation");
        sc_user_shell_append(command, input->permutation);
    }
    if (config->flags) {
        g_string_append_c(command, ' ');
        g_string_append(command, config->flags);
    }
}

char *sc_engine_command(const ScEngine *engine, const ScConfig *config, const ScCompileInput *input, const char *core)
{
    GString *command = g_string_new(NULL);
    if (!engine->malioc || input->refusal) {
        append_own_command(command, "run", config, input);
        g_string_append(command, engine->malioc ? " --core" : " --compiler estimate --core");
        sc_user_shell_append(command, core);
        /* By itself, a file that both APIs take has no neighbours to tell which is meant. */
        if (!config->path && input->source->api == SC_API_VULKAN)
            g_string_append(command, " --api vulkan");
        return g_string_free(command, FALSE);
    }
    if (!input->is_verbatim) {
        append_own_command(command, "expand", config, input);
        g_string_append(command, " |");
    }
    const ScMaliocCore *known = sc_malioc_core(engine->malioc, core);
    g_autoptr(GPtrArray) arguments = sc_malioc_arguments(input->source, known ? known->name : core);
    sc_user_shell_append_program(command, engine->malioc->program);
    SC_EACH (const char, argument, arguments)
        sc_user_shell_append(command, argument);
    if (input->is_verbatim)
        append_path(command, input->shader);
    else
        g_string_append(command, " -");
    return g_string_free(command, FALSE);
}
