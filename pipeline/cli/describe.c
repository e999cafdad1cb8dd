#include "pipeline/cli/describe.h"

#include "shadercost/cores.h"

static GPtrArray *listed_commands(void)
{
    GPtrArray *commands = g_ptr_array_new();
    for (const ScCommand *const *command = sc_commands; *command; command++) {
        if ((*command)->summary)
            g_ptr_array_add(commands, (void *)*command);
    }
    return commands;
}

static GPtrArray *flags_of(const ScCommand *command)
{
    GPtrArray *flags = g_ptr_array_new();
    g_autoptr(GPtrArray) tables = sc_command_flags(command);
    SC_EACH (const GOptionEntry, table, tables) {
        for (const GOptionEntry *flag = table; flag->long_name; flag++)
            g_ptr_array_add(flags, (void *)flag);
    }
    return flags;
}

/* The words that the flag takes, separated by spaces, or NULL if they cannot be listed. */
static char *values_of(const char *flag)
{
#define SC_LISTED(name) #name,
    static const char *const formats[] = {
#include "formats.inc"
        NULL};
    const struct {
        const char *flag;
        const char *const *words;
    } lists[] = {{"format", formats},
                 {"compiler", sc_compiler_choice_words},
                 {"fail-on", sc_fail_on_words},
                 {"api", sc_api_words + 1},
                 {"stage", sc_stage_words + 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (strcmp(flag, lists[i].flag) == 0)
            return g_strjoinv(" ", (char **)lists[i].words);
    }
    if (strcmp(flag, "core") != 0)
        return NULL;
    size_t count = 0;
    const ScCore *cores = sc_cores(&count);
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        sc_shell_append(names, cores[i].name);
    return g_string_free(names, FALSE);
}

void sc_describe_for_bash(GString *out)
{
    g_autoptr(GPtrArray) commands = listed_commands();
    g_autoptr(GPtrArray) described = sc_texts_new();
    g_string_append(out, "_shadercost()\n{\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
                         "    case $COMP_CWORD:${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$word in\n    1:*) "
                         "words='--help --version");
    SC_EACH (const ScCommand, command, commands)
        g_string_append_printf(out, " %s", command->name);
    g_string_append(out, "' ;;\n");
    SC_EACH (const ScCommand, command, commands) {
        g_autoptr(GPtrArray) flags = flags_of(command);
        g_string_append_printf(out, "    *:%s:*:-*) words='--help", command->name);
        SC_EACH (const GOptionEntry, flag, flags) {
            g_string_append_printf(out, " --%s", flag->long_name);
            sc_texts_add(described, flag->long_name);
        }
        g_string_append(out, "' ;;\n");
    }
    SC_EACH (const char, flag, described) {
        g_autofree char *values = values_of(flag);
        if (values)
            g_string_append_printf(out, "    *:--%s:*) words='%s' ;;\n", flag, values);
    }
    g_string_append(out, "    esac\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F "
                         "_shadercost shadercost\n");
}

void sc_describe_for_zsh(GString *out)
{
    g_autoptr(GPtrArray) commands = listed_commands();
    g_string_append(out, "#compdef shadercost\nif ((CURRENT == 2)); then\n    local -a commands=(");
    SC_EACH (const ScCommand, command, commands) {
        g_autofree char *entry = g_strconcat(command->name, ":", command->summary, NULL);
        sc_shell_append(out, entry);
    }
    g_string_append(
        out, ")\n    _describe command commands\n    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n");
    SC_EACH (const ScCommand, command, commands) {
        g_autoptr(GPtrArray) flags = flags_of(command);
        g_string_append_printf(out, "%s) _arguments '*:file:_files'", command->name);
        SC_EACH (const GOptionEntry, flag, flags) {
            g_autofree char *values = values_of(flag->long_name);
            g_string_append_printf(out, " '*--%s", flag->long_name);
            if (values)
                g_string_append_printf(out, ":value:(%s)", values);
            g_string_append(out, values || flag->arg == G_OPTION_ARG_NONE ? "'" : ":value:_files'");
        }
        g_string_append(out, " ;;\n");
    }
    g_string_append(out, "esac\n");
}

void sc_describe_for_fish(GString *out)
{
    g_autoptr(GPtrArray) commands = listed_commands();
    SC_EACH (const ScCommand, command, commands) {
        g_string_append_printf(out, "complete -c shadercost -f -n __fish_use_subcommand -a %s -d", command->name);
        sc_shell_append(out, command->summary);
        g_autoptr(GPtrArray) flags = flags_of(command);
        SC_EACH (const GOptionEntry, flag, flags) {
            g_autofree char *values = values_of(flag->long_name);
            g_string_append_printf(out, "\ncomplete -c shadercost -n '__fish_seen_subcommand_from %s' -l %s",
                                   command->name, flag->long_name);
            if (values)
                g_string_append_printf(out, " -x -a '%s'", values);
            g_string_append(out, values || flag->arg == G_OPTION_ARG_NONE ? " -d" : " -r -d");
            sc_shell_append(out, flag->description);
        }
        g_string_append_c(out, '\n');
    }
}

static void append_roff(GString *out, const char *before, const char *text, const char *after)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_append_printf(out, "%s\\&%s%s", before, escaped->str, after);
}

void sc_describe_for_man(GString *out)
{
    g_string_append(
        out,
        ".TH SHADERCOST 1 \"\" \"shadercost " SC_VERSION "\"\n"
        ".SH NAME\nshadercost \\- what shaders cost on Arm Mali GPUs\n"
        ".SH SYNOPSIS\n.B shadercost\n.I COMMAND\n.RI [ FLAGS ]\n"
        ".SH DESCRIPTION\nshadercost runs the Mali Offline Compiler, or a built-in estimator, over a shader tree.\n"
        "It joins the costs with device captures, applies rules, and gates a change on the outcome.\n"
        "Reports go to standard output, and progress to standard error.\n.SH COMMANDS\n");
    g_autoptr(GPtrArray) commands = listed_commands();
    SC_EACH (const ScCommand, command, commands) {
        append_roff(out, ".SS ", command->name, " ");
        append_roff(out, "", command->operands ? command->operands : "", "\n");
        append_roff(out, "", command->summary, ".\n");
        g_autoptr(GPtrArray) flags = flags_of(command);
        SC_EACH (const GOptionEntry, flag, flags) {
            append_roff(out, ".TP\n\\fB\\-\\-", flag->long_name, "\\fR");
            append_roff(out, " \\fI", flag->arg_description ? flag->arg_description : "", "\\fR\n");
            append_roff(out, "", flag->description, "\n");
        }
        append_roff(out, ".PP\n.nf\n", command->examples ? command->examples : "\n", ".fi\n");
    }
    g_string_append(
        out,
        ".SH EXIT STATUS\n0 passed; 1 the shaders failed; 2 the tool could not do its job. 2 wins over 1.\n"
        ".SH ENVIRONMENT\n.TP\n.B MALIOC\nThe malioc program.\n.TP\n.B NO_COLOR\nTurns colour off.\n"
        ".SH FILES\n.TP\n.I " SC_CONFIG_NAME "\nThe config, in the working folder or above it.\n"
        ".TP\n.I ~/.cache/shadercost\nThe cache, which can be deleted at any time.\n"
        ".TP\n.I share/doc/shadercost\nThe manual, an example project and CI recipes, below the install prefix.\n");
}
