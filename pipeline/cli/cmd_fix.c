#include "pipeline/cli/cli.h"

#include "pipeline/fix/fix.h"

#include <stdio.h>
#include <unistd.h>

static gboolean write_files;
static char *output_path;

static const GOptionEntry flags[] = {
    {"write", 0, 0, G_OPTION_ARG_NONE, &write_files, "Change the files instead of printing a patch", NULL},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, "Write the patch there instead of to stdout", "FILE"},
    {0}};

/* Where to look for the other shaders that a rewrite must suit. Named files may lie outside the configured tree.
 * With no config, the tree is the working folder, or a file's own folder if it is elsewhere. */
static GPtrArray *scope_of(const ScConfig *config, const char *const *paths)
{
    if (!paths[0])
        return NULL;
    GPtrArray *scope = sc_texts_new();
    for (const char *const *path = paths; *path; path++) {
        g_autofree char *absolute = g_canonicalize_filename(*path, NULL);
        g_autofree char *relative = sc_path_relative(absolute, config->folder);
        g_autofree char *parent = g_path_get_dirname(absolute);
        sc_texts_add(scope, absolute);
        if (!config->path && !g_str_has_prefix(relative, ".."))
            sc_texts_add(scope, config->folder);
        else if (!config->path && !g_file_test(absolute, G_FILE_TEST_IS_DIR))
            sc_texts_add(scope, parent);
    }
    for (guint i = 0; config->path && i < config->shaders->len; i++) {
        const ScShaderSet *set = config->shaders->pdata[i];
        g_autofree char *root = sc_config_resolve(config, set->root ? set->root : ".");
        sc_texts_add(scope, root);
    }
    return scope;
}

static bool deliver(const ScFix *fix, const ScConfig *config, GError **error)
{
    g_autoptr(GString) patch = g_string_new(NULL);
    const bool to_file = output_path && strcmp(output_path, "-") != 0;
    if (!write_files || output_path) {
        sc_fix_patch(fix, config, patch);
        if (!(to_file ? sc_file_write(output_path, patch->str, patch->len, error) : sc_cli_print(patch, error)))
            return false;
    }
    return !write_files || sc_fix_write(fix, config, error);
}

static ScExit run(const char *const *operands, GError **error)
{
    g_autoptr(ScProject) project = sc_cli_open_project(operands, error);
    if (!project)
        return SC_EXIT_TOOL_FAILED;
    g_autoptr(GPtrArray) scope = scope_of(project->config, operands);
    g_autoptr(ScFix) fix = sc_fix_run(project->config, project->tree, project->engine, project->plan, scope, error);
    if (!fix || !deliver(fix, project->config, error))
        return SC_EXIT_TOOL_FAILED;
    g_autoptr(GString) account = g_string_new(NULL);
    const ScStyle style = {.colour = sc_cli_style().colour && isatty(STDERR_FILENO)};
    sc_fix_describe(fix, sc_engine_compiler(project->engine)->kind == SC_COMPILER_ESTIMATE, write_files, &style, account);
    fputs(account->str, stderr);
    return fix->status;
}

const ScCommand sc_command_fix = {
    .name = "fix",
    .operands = "[PATH...]",
    .summary = "Print a patch for what the rules found, with its measured savings",
    .examples = "  shadercost fix | git apply\n"
                "  shadercost fix shaders/blur.frag --write\n",
    .flag_sets = SC_FLAGS_CONFIG | SC_FLAGS_CORES | SC_FLAGS_COMPILE | SC_FLAGS_RULES,
    .flags = flags,
    .run = run,
};
