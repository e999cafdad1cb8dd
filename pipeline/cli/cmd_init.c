#include "pipeline/cli/init.h"

#include "base/files/files.h"
#include "base/records/json.h"
#include "pipeline/01-discover/revision/git.h"
#include "pipeline/01-discover/survey.h"
#include "pipeline/02-compile/malioc/malioc.h"
#include "pipeline/cli/file_kind.h"
#include "shadercost/cores.h"

static gboolean force, budgets;
static char *host, *source, *checksum;
static char **cores;

// clang-format off
static const GOptionEntry flags[] = {
    {"core", 0, 0, G_OPTION_ARG_STRING_ARRAY, &cores, "A target core; repeats", "NAME"},
    {"ci", 0, 0, G_OPTION_ARG_STRING, &host, "Also write the pre-merge check for github or gitlab", "HOST"},
    {"from", 0, 0, G_OPTION_ARG_STRING, &source, "Your copy of the shadercost repository on that host", "OWNER/NAME@REF"},
    {"malioc-sha256", 0, 0, G_OPTION_ARG_STRING, &checksum, "The checksum of the archive that CI gets malioc from", "HEX"},
    {"budgets", 0, 0, G_OPTION_ARG_NONE, &budgets, "Set budgets from today's costs; printed if there is a config", NULL},
    {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace the config if there is one", NULL},
    {0}};
// clang-format on

/* A JSON string is a YAML string too. One that starts with a digit might be read as a number. */
void sc_yaml_append_text(GString *out, const char *text)
{
    if (!g_ascii_isdigit(*text) && text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-./")] == '\0')
        g_string_append(out, text);
    else
        sc_json_write_text(text, out);
}

static void append_list(GString *text, const char *key, const GPtrArray *items)
{
    if (items->len > 0)
        g_string_append_printf(text, "    %s:\n", key);
    SC_EACH (const char, item, items) {
        g_string_append(text, "      - ");
        sc_yaml_append_text(text, item);
        g_string_append_c(text, '\n');
    }
}

static void append_set(GString *text, const ScShaderSet *set)
{
    g_string_append(text, "  - root: ");
    sc_yaml_append_text(text, set->root);
    g_string_append_c(text, '\n');
    if (set->preset)
        g_string_append_printf(text, "    preset: %s\n", set->preset);
    append_list(text, "include", set->include);
    append_list(text, "include_dirs", set->include_dirs);
}

/* With `auto`, a runner that lost malioc would go on with estimates. */
static GString *config_text(const ScConfig *config, const GPtrArray *sets, bool has_malioc)
{
    GString *text = g_string_new("# Paths are relative to this file. `shadercost doctor` checks it.\n"
                                 "version: 1\n");
    if (host && !checksum)
        g_string_append(text, "compiler: estimate  # CI is given no malioc; once it is, write `malioc`\n");
    else if (has_malioc || checksum)
        g_string_append(text, "compiler: malioc  # where it is not installed, pass --compiler estimate\n");
    else
        g_string_append(text, "compiler: estimate  # malioc was not found; with it, write `malioc`\n");
    g_string_append(text, "targets:  # `shadercost cores` lists them\n");
    SC_EACH (const ScTarget, target, config->targets) {
        g_string_append(text, "  - ");
        sc_yaml_append_text(text, target->core);
        g_string_append_c(text, '\n');
    }
    g_string_append(text, "shaders:\n");
    SC_EACH (const ScShaderSet, set, sets)
        append_set(text, set);
    return g_string_append(text, "    # exclude: [\"debug/**\"]\n"
                                 "    # include_dirs: [shaders/lib]\n"
                                 "    # defines: {MAX_LIGHTS: 4}\n"
                                 "    # permutations: {SHADOWS: [0, 1]}\n"
                                 "gate:\n"
                                 "  tolerance_percent: 5\n"
                                 "  tolerance_cycles: 0.05\n"
                                 "  fail_on: error\n");
}

static bool refuse_estimated_budgets(GError **error)
{
    return sc_fail(error, "CI is to use malioc, whose figures would not fit budgets made of estimates; run this where "
                          "malioc is installed or $MALIOC names it, or without --budgets");
}

/* Sets `summary` to what it found: "3 shaders in shaders". */
static GString *draft_config(char **summary, GError **error)
{
    g_autoptr(ScConfig) config = sc_config_default();
    for (char **core = cores; core && *core; core++)
        sc_config_add_target(config, *core);
    sc_cli_default_targets(config);

    g_autoptr(GError) cause = NULL;
    g_autofree char *malioc = sc_malioc_locate(config, &cause);
    if (cause) {
        sc_fail(error, "%s", cause->message);
        return NULL;
    }
    if (checksum && budgets && !malioc) {
        refuse_estimated_budgets(error);
        return NULL;
    }
    guint count = 0;
    g_autoptr(GPtrArray) sets = sc_survey_tree(config, &count, error);
    if (!sets)
        return NULL;
    g_autoptr(GPtrArray) roots = sc_texts_new();
    SC_EACH (const ScShaderSet, set, sets)
        sc_notice(roots, set->preset ? "%s (preset %s)" : "%s%s", set->root, set->preset ? set->preset : "");
    g_autofree char *listed = sc_texts_join(roots, ", ");
    *summary = g_strdup_printf("%u shader%s in %s", count, sc_plural(count), listed);
    return config_text(config, sets, malioc != NULL);
}

/* Costs the project, with `draft` as its config unless that is NULL, and appends the budgets to `out`. */
static bool append_budgets(const GString *draft, GString *out, GError **error)
{
    ScTree *tree = sc_tree_new();
    g_autofree char *path = sc_path_absolute(SC_CONFIG_NAME, NULL);
    g_autoptr(GBytes) content = draft ? g_bytes_new(draft->str, draft->len) : NULL;
    if (content)
        sc_tree_override(tree, path, content);
    g_autoptr(ScProject) project = sc_cli_open_project_in(tree, (const char *const[]){NULL}, false, error);
    if (!project)
        return false;
    g_autoptr(ScCompiler) compiler = sc_engine_compiler(project->engine);
    if (checksum && compiler->kind == SC_COMPILER_ESTIMATE)
        return refuse_estimated_budgets(error);
    const ScSweepRequest request = {project->config, tree, NULL, project->engine, project->plan, .is_partial = true};
    g_autoptr(ScSweep) sweep = sc_sweep_run(&request, error);
    if (!sweep)
        return false;
    /* A budget that left such a shader out would fail it as soon as it is mended. */
    SC_EACH (const ScResult, result, sweep->results->results) {
        if (result->status == SC_STATUS_ERROR || result->status == SC_STATUS_FAILED)
            return sc_fail(
                error,
                "%s has no cost, so nothing was written; get `shadercost run` to cost every shader%s, and then "
                "run `shadercost init --budgets`",
                result->shader, draft ? " with the config of a plain `shadercost init`" : "");
    }
    if (strcmp(sc_place(project->config, "gate"), sc_place(project->config, NULL)) == 0)
        g_string_append(out, "gate:\n");
    sc_budgets_append(out, sweep->results);
    return true;
}

static bool write_config(GError **error)
{
    g_autofree char *summary = NULL;
    g_autoptr(GString) text = draft_config(&summary, error);
    if (!text || (budgets && !append_budgets(text, text, error)) ||
        !sc_file_write(SC_CONFIG_NAME, text->str, text->len, error))
        return false;
    sc_note("wrote " SC_CONFIG_NAME " for %s; next, `shadercost run`%s", summary,
            checksum ? " (without malioc here, add --compiler estimate)" : "");
    return true;
}

static bool print_budgets(GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!append_budgets(NULL, text, error))
        return false;
    sc_note("the config is left as it is; add these budgets to its `gate`");
    return sc_cli_print(text, error);
}

static bool check_usage(bool keeps_config, GError **error)
{
    if (!host && (source || checksum))
        return sc_fail(error, "--from and --malioc-sha256 go with --ci github or --ci gitlab");
    if (keeps_config && host && cores)
        return sc_fail(error, "the repository has a config already; leave out --core, or write one here with --force");
    if (keeps_config && (cores || (!host && !budgets)))
        return sc_fail(error, SC_CONFIG_NAME " exists already; --force replaces it");
    /* The name may be a link. */
    const ScContentKind kind = keeps_config ? SC_KIND_YAML : sc_content_kind(SC_CONFIG_NAME);
    return kind == SC_KIND_YAML || kind == SC_KIND_OTHER ||
           sc_fail(error, SC_CONFIG_NAME " leads to what looks like %s, so it is not replaced; remove the link",
                   sc_content_kind_name(kind));
}

/* Sets `kept` to the config that the workflow is for, if the repository has one that is not to be replaced. */
static bool find_kept_config(ScConfig **kept, GError **error)
{
    g_autoptr(ScTree) tree = sc_tree_new();
    g_autofree char *top = host && !force ? sc_git_line(".", SC_GIT("rev-parse", "--show-toplevel")) : NULL;
    if (!top)
        return true;
    g_autoptr(ScConfig) config =
        sc_cli_use_repository_config(tree, error) ? sc_cli_config_as_written(tree, error) : NULL;
    if (!config)
        return false;
    *kept = config->path ? g_steal_pointer(&config) : NULL;
    return true;
}

static bool check_compiler_suits_ci(const ScConfig *config, GError **error)
{
    if (!checksum && config->compiler == SC_USE_MALIOC)
        return sc_fail(error, "the config has `compiler: malioc`, so CI could never pass without it; give "
                              "--malioc-sha256, or write `compiler: estimate`");
    if (checksum && sc_budgets_are_estimates(config))
        return sc_fail(error, "CI is to use malioc, whose figures would not fit the config's budgets, which are for "
                              "`compiler: estimate`; write `compiler: malioc` and replace them with those of "
                              "`shadercost init --budgets`, or remove them");
    return true;
}

static ScExit run(G_GNUC_UNUSED const char *const *operands, GError **error)
{
    g_autoptr(ScConfig) kept = NULL;
    if (!find_kept_config(&kept, error))
        return SC_EXIT_TOOL_FAILED;
    const bool keeps_config = kept || (!force && (g_file_test(SC_CONFIG_NAME, G_FILE_TEST_EXISTS) ||
                                                  g_file_test("shadercost.yaml", G_FILE_TEST_EXISTS)));
    if (!check_usage(keeps_config, error))
        return SC_EXIT_TOOL_FAILED;
    const ScWorkflowRequest request = {host, source, checksum, kept ? kept->folder : "."};
    g_autoptr(ScWorkflow) workflow = host ? sc_workflow_draft(&request, error) : NULL;
    if (workflow && kept && !check_compiler_suits_ci(kept, error))
        return SC_EXIT_TOOL_FAILED;
    if ((host && !workflow) || (keeps_config ? budgets && !print_budgets(error) : !write_config(error)))
        return SC_EXIT_TOOL_FAILED;
    if (!workflow)
        return SC_EXIT_PASSED;
    if (!sc_file_write(workflow->path, workflow->text, strlen(workflow->text), error))
        return SC_EXIT_TOOL_FAILED;
    sc_note("wrote %s; next, %s", workflow->path, workflow->next_steps);
    if (!checksum)
        sc_note("it gives CI no malioc, so CI can only estimate; for malioc's figures, fill in its lines about malioc");
    return SC_EXIT_PASSED;
}

const ScCommand sc_command_init = {
    .name = "init",
    .summary = "Write a shadercost.yml for the shaders below this folder, and a CI workflow",
    .examples = "  shadercost init --core Mali-G52 --core Mali-G715 --budgets\n"
                "  shadercost init --ci github --from acme/shadercost@v" SC_VERSION "\n",
    .flags = flags,
    .run = run,
};
