#include "pipeline/cli/flags.h"

#include "pipeline/01-discover/revision/text_links.h"
#include "pipeline/01-discover/revision/views.h"
#include "shadercost/check.h"

static char *base, *head, *commit, *message_path, *baseline, *save_baseline;
static gboolean staged, update;

// clang-format off
static const GOptionEntry flags[] = {
    {"base", 0, 0, G_OPTION_ARG_FILENAME, &base, "Compare the working tree with where it branched from this", "REF"},
    {"head", 0, 0, G_OPTION_ARG_FILENAME, &head, "Check this commit instead of the working tree", "REF"},
    {"staged", 0, 0, G_OPTION_ARG_NONE, &staged, "Check what is staged instead of the working tree", NULL},
    {"commit", 0, 0, G_OPTION_ARG_FILENAME, &commit, "In CI: the change's commit, checked out alone or merged", "REF"},
    {"message", 0, 0, G_OPTION_ARG_FILENAME, &message_path, "Also take the trailers of this commit message", "FILE"},
    {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline, "Compare with committed figures", "FILE"},
    {"update", 0, 0, G_OPTION_ARG_NONE, &update, "Write today's figures to the baseline", NULL},
    {"save-baseline", 0, 0, G_OPTION_ARG_FILENAME, &save_baseline, "Write them there instead, and still check", "FILE"},
    {0}};
// clang-format on

static bool check_usage(const char *const *operands, GError **error)
{
    if (operands[0] && !update)
        return sc_fail(error, "`check` finds what changed, and takes paths only with --update; did you mean --base %s?",
                       operands[0]);
    if (!baseline && (update || save_baseline))
        return sc_fail_for_lack_of_results(error, "--update and --save-baseline go with --baseline FILE");
    if (!base && !baseline)
        return sc_fail_for_lack_of_results(
            error, "say what to compare with: --base REF, such as origin/main, or --baseline FILE");
    if ((base && !*base) || (baseline && !*baseline))
        return sc_fail(error, "%s is empty; is the variable that should name it set?",
                       base && !*base ? "--base" : "--baseline");
    if ((head || message_path) && (!base || update))
        return sc_fail(error, "--head and --message go with --base REF, and not with --update");
    if (commit && (head || staged))
        return sc_fail(error, "--commit checks the checkout, so it goes with neither --head nor --staged");
    return true;
}

/* The baseline is read from the disk, so it must be the checked commit's own. */
static bool check_baseline_is_in(ScTree *tree, GError **error)
{
    g_autofree char *path = sc_path_absolute(baseline, NULL);
    g_autoptr(GList) differing = sc_tree_overridden(tree);
    return !g_list_find_custom(differing, path, (GCompareFunc)strcmp) ||
           sc_fail(error, "%s: this is not the baseline that %s has; %s", baseline, staged ? "the index" : head,
                   staged ? "stage it" : "check that commit out");
}

/* A hook sees every commit, those before the first shader too. */
static ScProject *open_project(const char *const *operands, GError **error)
{
    if (!head && !staged && !commit)
        return sc_cli_open_project(operands, error);
    g_autoptr(ScTree) tree = staged ? sc_staged_tree(error) : head ? sc_commit_tree(head, error) : sc_tree_new();
    if (!tree || !sc_cli_use_repository_config(tree, error) || (baseline && !check_baseline_is_in(tree, error)))
        return NULL;
    return sc_cli_open_project_in(g_steal_pointer(&tree), operands, !baseline && !commit, error);
}

/* A root, a prelude or every shader may seem to be missing only because a link is checked out as text. */
static void blame_text_link(GError **error)
{
    g_autoptr(ScTree) disk = sc_tree_new();
    g_autoptr(ScConfig) config = sc_cli_config(disk, NULL);
    g_autoptr(ScRevision) revision = config ? sc_revision_of_head(config->folder, NULL, NULL) : NULL;
    g_autoptr(GError) cause = NULL;
    if (revision && sc_revision_load(revision, disk, NULL, NULL) &&
        !sc_check_text_links(&(ScTextLinkSearch){revision, disk, .config = config}, &cause))
        g_prefix_error(error, "%s. Also: ", cause->message);
}

static ScConfig *read_config(ScTree *tree, GError **error)
{
    ScConfig *config = sc_cli_config(tree, error);
    if (config && config->path)
        sc_cli_default_targets(config);
    return config;
}

static ScResults *check(const char *const *operands, GError **error)
{
    if (!check_usage(operands, error))
        return NULL;
    sc_path_use_slashes(baseline);
    sc_path_use_slashes(save_baseline);
    g_autofree char *message = message_path ? sc_file_read_text(message_path, SC_MAX_FILE_BYTES, error) : NULL;
    g_autoptr(ScProject) project = message || !message_path ? open_project(operands, error) : NULL;
    if (!project) {
        blame_text_link(error);
        return NULL;
    }
    g_autofree char *commit_id = commit ? sc_revision_checked_out(project->config->folder, commit, error) : NULL;
    if (commit && !commit_id)
        return NULL;
    g_autoptr(ScSelection) selection = sc_cli_selection(project->config, operands, NULL);
    const ScCheckRequest request = {.config = project->config,
                                    .tree = project->tree,
                                    .rules = project->rules,
                                    .engine = project->engine,
                                    .plan = project->plan,
                                    .read_config = read_config,
                                    .selection = selection,
                                    .has_fail_on_flag = sc_cli_has_fail_on(),
                                    .listings = sc_cli_wants_listings(NULL),
                                    .costed = sc_cli_costed(),
                                    .base = base,
                                    .head = head,
                                    .commit = commit_id,
                                    .message = message,
                                    .baseline = baseline,
                                    .update = update,
                                    .save_baseline = save_baseline};
    ScResults *results = sc_check_run(&request, error);
    if (results && sc_cli_has_estimated_budgets(project))
        sc_notice(results->check->notices, SC_ESTIMATED_BUDGETS);
    return results;
}

/* A check that did not finish still says which commit it was of. */
static void name_commit(ScResults **costed)
{
    *costed = *costed ? *costed : sc_results_new();
    if ((*costed)->check && !commit)
        return;
    g_autoptr(ScTree) tree = sc_tree_new();
    g_autoptr(ScConfig) config = sc_cli_config(tree, NULL);
    g_autofree char *id = sc_revision_head(config ? config->folder : ".", commit ? commit : head);
    (*costed)->check = (*costed)->check ? (*costed)->check : SC_NEW(ScCheck);
    sc_set_text(&(*costed)->check->commit, id);
}

static ScExit run(const char *const *operands, GError **error)
{
    g_autoptr(ScResults) results = check(operands, error);
    if (results)
        return sc_cli_report(results, error);
    name_commit(sc_cli_costed());
    return SC_EXIT_TOOL_FAILED;
}

const ScCommand sc_command_check = {
    .name = "check",
    .operands = "[PATH...]",
    .summary = "Fail a change that makes a shader slower",
    .examples = "  shadercost check --base origin/main --report json=check.json\n"
                "  shadercost check --baseline shader-costs.json --update\n",
    .flag_sets = SC_FLAGS_SWEEP,
    .flags = flags,
    .run = run,
};
