/* What the commands that compile shaders start with. */
#include "pipeline/cli/flags.h"

#include "base/files/files.h"
#include "base/model/permutation.h"
#include "pipeline/cli/overwrites.h"
#include "shadercost/preset.h"
#include "shadercost/ruleset.h"

void sc_project_free(ScProject *project)
{
    g_clear_pointer(&project->engine, sc_engine_free);
    g_clear_pointer(&project->rules, sc_ruleset_free);
    sc_unref(project->plan);
    sc_unref(project->config);
    sc_tree_free(project->tree);
    g_free(project);
}

static bool is_configured(const ScConfig *config, const char *path)
{
    SC_EACH (const ScShaderSet, set, config->shaders) {
        g_autofree char *root = sc_config_resolve(config, set->root ? set->root : ".");
        if (sc_path_is_within(path, root) || sc_path_is_within(root, path))
            return true;
    }
    return false;
}

/* A path that no entry of `shaders` covers gets an entry of its own. */
static bool add_operands(ScConfig *config, ScTree *tree, const char *const *operands, GPtrArray *paths, GError **error)
{
    if (!config->path)
        g_ptr_array_set_size(config->shaders, 0);
    for (const char *const *operand = operands; *operand; operand++) {
        char *path = sc_path_absolute(*operand, NULL);
        g_ptr_array_add(paths, path);
        if (!sc_tree_check_case(tree, path, error))
            return false;
        if (!g_file_test(*operand, G_FILE_TEST_EXISTS))
            return sc_fail(error, "%s: no such file or folder", *operand);
        if (config->path && is_configured(config, path))
            continue;
        ScShaderSet *set = SC_NEW(ScShaderSet);
        set->root = g_strdup(path);
        g_ptr_array_add(config->shaders, set);
        if (!sc_shader_flags_apply(set, error))
            return false;
    }
    return true;
}

/* Another commit's tree may have a folder that the disk lacks. */
static bool exists(ScTree *tree, const char *path)
{
    if ((g_file_test(path, G_FILE_TEST_EXISTS) && !sc_tree_has_other_case(tree, path)) || sc_tree_has_file(tree, path))
        return true;
    g_autoptr(GPtrArray) files = sc_tree_list(tree, path, NULL);
    return files && files->len > 0;
}

static char *why_missing(ScTree *tree, const char *path, const char *role, const char *name)
{
    g_autoptr(GError) cause = NULL;
    return sc_tree_check_case(tree, path, &cause) ? g_strdup_printf("the %s \"%s\" does not exist", role, name)
                                                  : g_strdup(cause->message);
}

/* A mistyped root would otherwise pass with a part of the tree unchecked. */
bool sc_cli_check_roots(const ScConfig *config, ScTree *tree, GError **error)
{
    SC_EACH (const ScShaderSet, set, config->shaders) {
        g_autofree char *root = set->root ? sc_config_resolve(config, set->root) : NULL;
        if (root && !exists(tree, root)) {
            g_autofree char *reason = why_missing(tree, root, "root", set->root);
            return sc_fail(error, "%s: %s; paths are relative to the config file", sc_place(set, "root"), reason);
        }
        SC_EACH (const char, name, set->include_dirs) {
            g_autofree char *folder = sc_config_resolve(config, name);
            if (exists(tree, folder) && !sc_tree_has_file(tree, folder))
                continue;
            g_autofree char *reason = why_missing(tree, folder, "include folder", name);
            sc_note("%s: %s", sc_place(set, "include_dirs"), reason);
        }
    }
    return true;
}

void sc_cli_note_idle_overrides(const ScConfig *config, const ScPlan *plan)
{
    SC_EACH (const ScGateOverride, override, config->gate->overrides) {
        SC_EACH (const char, glob, override->paths) {
            bool matches = false;
            for (guint i = 0; i < plan->inputs->len && !matches; i++)
                matches = sc_glob_match(glob, ((const ScCompileInput *)plan->inputs->pdata[i])->shader);
            if (!matches)
                sc_note("%s: \"%s\" matches no shader, so its budget and tolerances hold for none",
                        sc_place(override, "paths"), glob);
        }
    }
}

/* The first of `names` that the glob matches in another letter case, unless it matches one as it is. `folded` has the
 * same names without their case. */
static const char *find_other_case(const char *glob, const GPtrArray *names, const GPtrArray *folded)
{
    SC_EACH (const char, name, names) {
        if (sc_glob_match(glob, name))
            return NULL;
    }
    g_autofree char *folded_glob = sc_path_without_case(glob);
    for (guint i = 0; i < names->len; i++) {
        if (sc_glob_match(folded_glob, folded->pdata[i]))
            return names->pdata[i];
    }
    return NULL;
}

static void note_globs_in_other_case(const ScProject *project, const ScShaderSet *set)
{
    if (set->include->len + set->exclude->len == 0)
        return;
    g_autofree char *root = sc_config_resolve(project->config, set->root ? set->root : ".");
    g_autoptr(GPtrArray) paths = sc_tree_list(project->tree, root, NULL);
    g_autoptr(GPtrArray) names = sc_texts_new();
    g_autoptr(GPtrArray) folded = sc_texts_new();
    for (guint i = 0; paths && i < paths->len; i++) {
        g_ptr_array_add(names, sc_path_relative(paths->pdata[i], root));
        g_ptr_array_add(folded, sc_path_without_case(names->pdata[i]));
    }
    const GPtrArray *const lists[] = {set->include, set->exclude};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        SC_EACH (const char, glob, lists[i]) {
            const char *name = find_other_case(glob, names, folded);
            if (name)
                sc_note("%s: \"%s\" matches nothing: its letter case is wrong; the disk has \"%s\"",
                        sc_place(set, lists[i] == set->include ? "include" : "exclude"), glob, name);
        }
    }
}

bool sc_budgets_are_estimates(const ScConfig *written)
{
    bool has_budget = !isnan(written->gate->budget_cycles);
    SC_EACH (const ScGateOverride, override, written->gate->overrides)
        has_budget |= !isnan(override->budget_cycles);
    return has_budget && written->compiler == SC_USE_ESTIMATE;
}

bool sc_cli_has_estimated_budgets(const ScProject *project)
{
    g_autoptr(ScCompiler) compiler = sc_engine_compiler(project->engine);
    g_autoptr(ScConfig) written =
        compiler->kind == SC_COMPILER_ESTIMATE ? NULL : sc_cli_config_as_written(project->tree, NULL);
    return written && sc_budgets_are_estimates(written);
}

/* Whether a preset of the config takes the file for a library, and not a shader. */
static bool is_library(const ScProject *project, const char *path)
{
    SC_EACH (const ScShaderSet, set, project->config->shaders) {
        const ScPreset *preset = sc_preset_find(set->preset);
        g_autoptr(GBytes) bytes = preset && preset->whole && sc_preset_has_extension(preset, path)
                                      ? sc_tree_read(project->tree, path, NULL)
                                      : NULL;
        g_autofree char *text = bytes ? sc_text_decode(bytes, path, NULL) : NULL;
        if (text && !sc_text_rule_finds(preset->whole, text))
            return true;
    }
    return false;
}

/* `paths` is NULL if none were named. */
static bool refuse_empty(const ScProject *project, const GPtrArray *paths, GError **error)
{
    const GPtrArray *skipped = project->plan->skipped;
    if (paths && paths->len == 1 && is_library(project, paths->pdata[0]))
        return sc_fail(error,
                       "%s has no entry point, so it is costed only in the shaders that use it; name one of those",
                       sc_path_file_name(paths->pdata[0]));
    for (guint i = 0; i < MIN(skipped->len, 10); i++)
        sc_note("%s: skipped: %s", ((const ScSkipped *)skipped->pdata[i])->path,
                ((const ScSkipped *)skipped->pdata[i])->reason);
    return sc_fail(error, "no shaders matched; %s",
                   project->config->path ? "check `root`, `include` and `exclude` in the config"
                                         : "name files such as *.vert, *.frag and *.comp, or a folder that holds them");
}

static ScProject *open_project(ScTree *tree, const char *const *paths, bool compiles, bool may_be_empty, GError **error)
{
    g_autoptr(ScProject) project = g_new0(ScProject, 1);
    g_autoptr(GPtrArray) narrowed = *paths ? sc_texts_new() : NULL;
    project->tree = tree;
    project->config = sc_cli_config(project->tree, error);
    if (!project->config || !sc_cli_check_roots(project->config, tree, error) ||
        (narrowed && !add_operands(project->config, tree, paths, narrowed, error)))
        return NULL;
    /* Before anything is compiled, so that a slip in a rule file costs no sweep. */
    project->rules = compiles ? sc_ruleset_load(project->config, project->tree, error) : NULL;
    if (compiles && !project->rules)
        return NULL;
    if (compiles) {
        sc_cli_default_targets(project->config);
    } else {
        project->config->compiler = SC_USE_ESTIMATE;
        g_ptr_array_set_size(project->config->targets, 0);
    }
    project->engine = sc_engine_new(project->config, error);
    project->plan = project->engine
                        ? sc_discover(project->config, project->tree, narrowed, sc_engine_cache(project->engine), error)
                        : NULL;
    for (guint i = 0; project->plan && !narrowed && i < project->config->shaders->len; i++)
        note_globs_in_other_case(project, project->config->shaders->pdata[i]);
    if (!project->plan ||
        (project->plan->inputs->len == 0 && !may_be_empty && !refuse_empty(project, narrowed, error)) ||
        !sc_overwrites_check_shaders(project, error))
        return NULL;
    if (!narrowed)
        sc_cli_note_idle_overrides(project->config, project->plan);
    return g_steal_pointer(&project);
}

ScProject *sc_cli_open_project(const char *const *paths, GError **error)
{
    return open_project(sc_tree_new(), paths, true, false, error);
}

ScProject *sc_cli_open_project_in(ScTree *tree, const char *const *paths, bool may_be_empty, GError **error)
{
    return tree ? open_project(tree, paths, true, may_be_empty, error) : NULL;
}

ScProject *sc_cli_open_sources(const char *const *paths, GError **error)
{
    return open_project(sc_tree_new(), paths, false, false, error);
}

ScSweepRequest sc_project_sweep(const ScProject *project)
{
    return (ScSweepRequest){project->config, project->tree,         project->rules,
                            project->engine, .plan = project->plan, .costed = sc_cli_costed()};
}

ScResults *sc_cli_sweep_without_compiling(const ScConfig *config, ScTree *tree, ScResults *imported, GError **error)
{
    g_autoptr(ScRuleSet) rules = sc_ruleset_load(config, tree, error);
    const ScSweepRequest request = {config, tree, rules, .imported = imported};
    g_autoptr(ScSweep) sweep = rules ? sc_sweep_run(&request, error) : NULL;
    return sweep ? sc_ref(sweep->results) : NULL;
}

bool sc_cli_keep_permutation(ScPlan *plan, const char *permutation, GError **error)
{
    g_autoptr(GPtrArray) all = g_steal_pointer(&plan->inputs);
    plan->inputs = sc_records_new();
    plan->is_whole = false;
    bool is_exact = false;
    SC_EACH (const ScCompileInput, input, all)
        is_exact |= strcmp(input->permutation, permutation) == 0;
    SC_EACH (const ScCompileInput, input, all) {
        if (is_exact ? strcmp(input->permutation, permutation) == 0
                     : sc_permutations_equal(input->permutation, permutation))
            g_ptr_array_add(plan->inputs, sc_ref(input));
    }
    if (plan->inputs->len == 0 && all->len == 1)
        return sc_fail(error, "the shader has no permutations to choose from; -D sets a macro");
    return plan->inputs->len > 0 || sc_fail(error, "there is no permutation \"%s\"; the first is \"%s\"", permutation,
                                            ((const ScCompileInput *)all->pdata[0])->permutation);
}

void sc_cli_keep_until_exit(void *memory)
{
    static GSList *kept;
    kept = g_slist_prepend(kept, memory);
}
