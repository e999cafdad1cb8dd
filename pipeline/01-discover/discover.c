/* Walks each entry of the config's `shaders` and gathers the plan. */
#include "base/files/files.h"
#include "base/platform/threads.h"
#include "pipeline/01-discover/scripts.h"

enum { FILES_PER_THREAD = 64, MAX_INPUTS = 1000000 };

// clang-format off
SC_DEFINE_RECORD(ScPlan,
    SC_RECORDS(ScPlan, inputs, ScCompileInput, SC_PLAIN),
    SC_RECORDS(ScPlan, skipped, ScSkipped, SC_PLAIN),
    SC_TEXTS(ScPlan, notes, SC_PLAIN),
    SC_BOOL(ScPlan, is_whole, SC_PLAIN));
// clang-format on

static void finder_clear(ScFinder *finder)
{
    g_free(finder->root);
    g_free(finder->folder);
    g_free(finder->tools);
    g_free(finder->missing_tools);
    g_ptr_array_unref(finder->search);
    g_ptr_array_unref(finder->prelude);
    g_ptr_array_unref(finder->macros);
    g_ptr_array_unref(finder->choices);
    g_ptr_array_unref(finder->constants);
    g_ptr_array_unref(finder->depends);
    sc_mutex_clear(&finder->lock);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScFinder, finder_clear)

static bool finder_start(ScFinder *finder, GError **error)
{
    const ScShaderSet *set = finder->set;
    finder->root = sc_config_resolve(finder->config, set->root ? set->root : ".");
    finder->folder =
        sc_tree_has_file(finder->tree, finder->root) ? g_path_get_dirname(finder->root) : g_strdup(finder->root);
    finder->search = sc_texts_new();
    finder->prelude = g_ptr_array_new();
    finder->macros = sc_texts_new();
    finder->preset = sc_preset_find(set->preset);
    finder->choices = sc_set_choices(set);
    finder->constants = sc_set_constant_choices(set);
    finder->depends = sc_texts_new();
    sc_mutex_init(&finder->lock);

    SC_EACH (const char, folder, set->include_dirs)
        g_ptr_array_add(finder->search, sc_config_resolve(finder->config, folder));
    sc_texts_add(finder->search, finder->folder);
    SC_EACH (const ScEntry, entry, set->defines)
        g_ptr_array_add(finder->macros, g_strdup(entry->name));
    SC_EACH (const ScEntry, entry, set->permutations)
        g_ptr_array_add(finder->macros, g_strdup(entry->name));
    SC_EACH (const ScDefineSet, variant, set->variants) {
        SC_EACH (const ScEntry, entry, variant->values)
            g_ptr_array_add(finder->macros, g_strdup(entry->name));
    }
    SC_EACH (const ScEntry, entry, set->stage_macros)
        g_ptr_array_add(finder->macros, g_strdup(entry->values->pdata[0]));
    sc_texts_make_set(finder->macros);
    SC_EACH (const char, name, set->prelude) {
        g_autofree char *path = sc_config_resolve(finder->config, name);
        const ScScanned *file = sc_library_read(finder->library, path, error);
        if (!file) {
            g_prefix_error(error, "%s: ", sc_place(set, "prelude"));
            return false;
        }
        g_ptr_array_add(finder->prelude, (void *)file);
    }
    if (finder->choices->len == 0)
        return sc_fail(error, "%s: every permutation is excluded", sc_place(set, "exclude_permutations"));
    return !set->prepare || sc_prepare_find_depends(finder, error);
}

typedef struct {
    char *path;
    ScPlan *found;
} Candidate;

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    g_free(candidate->path);
    sc_unref(candidate->found);
    g_free(candidate);
}

static bool add_candidates(const ScFinder *finder, const char *start, GPtrArray *candidates, GError **error)
{
    const bool is_file = sc_tree_has_file(finder->tree, start);
    g_autoptr(GPtrArray) files = is_file ? sc_texts_new() : sc_tree_list(finder->tree, start, error);
    if (!files)
        return false;
    if (is_file)
        sc_texts_add(files, start);
    SC_EACH (const char, path, files) {
        if (!sc_finder_selects(finder, path))
            continue;
        Candidate *candidate = g_new(Candidate, 1);
        *candidate = (Candidate){g_strdup(path), SC_NEW(ScPlan)};
        g_ptr_array_add(candidates, candidate);
    }
    return true;
}

static void read_candidate(void *item, void *finder)
{
    const Candidate *candidate = item;
    sc_finder_add_file(finder, candidate->path, candidate->found);
}

static bool walk_set(ScFinder *finder, const GPtrArray *paths, ScPlan *plan, GError **error)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(candidate_free);
    for (guint i = 0; i < (paths ? paths->len : 1); i++) {
        const char *path = paths && !sc_path_is_within(finder->root, paths->pdata[i]) ? paths->pdata[i] : finder->root;
        if (sc_path_is_within(path, finder->root) && !add_candidates(finder, path, candidates, error))
            return false;
    }
    const guint permutations = finder->choices->len * finder->constants->len;
    if ((double)candidates->len * permutations + plan->inputs->len > MAX_INPUTS)
        return sc_fail(error, "%s: %u files in %u permutations are more than the limit of %d in one sweep",
                       sc_place(finder->set, "permutations"), candidates->len, permutations, MAX_INPUTS);
    if (candidates->len > 0 && sc_finder_runs_scripts(finder))
        sc_scripts_find_tools(finder);
    const guint worthwhile =
        finder->set->prepare ? candidates->len : MIN(candidates->len / FILES_PER_THREAD + 1, g_get_num_processors());
    sc_parallel_each(candidates, MIN(sc_config_jobs(finder->config), worthwhile), read_candidate, finder);
    SC_EACH (const Candidate, candidate, candidates) {
        SC_EACH (const ScCompileInput, input, candidate->found->inputs)
            g_ptr_array_add(plan->inputs, sc_ref(input));
        SC_EACH (const char, note, candidate->found->notes)
            sc_texts_add(plan->notes, note);
        SC_EACH (const ScSkipped, skipped, candidate->found->skipped)
            g_ptr_array_add(plan->skipped, sc_ref(skipped));
    }
    return true;
}

static int compare_inputs(const void *left, const void *right)
{
    const ScCompileInput *a = *(const ScCompileInput *const *)left;
    const ScCompileInput *b = *(const ScCompileInput *const *)right;
    const int order = strcmp(a->shader, b->shader);
    return order ? order : strcmp(a->permutation, b->permutation);
}

/* A file that two entries take is costed once if they agree. If not, the later is told apart as `copy=2`. */
static void tell_repeats_apart(ScPlan *plan)
{
    g_autoptr(GPtrArray) all = g_steal_pointer(&plan->inputs);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    plan->inputs = sc_records_new();
    g_ptr_array_sort(all, compare_inputs);
    for (guint i = 0, first = 0; i < all->len; i++) {
        ScCompileInput *input = all->pdata[i];
        if (compare_inputs(&all->pdata[first], &all->pdata[i]) != 0) {
            first = i;
            g_ptr_array_set_size(keys, 0);
        }
        if (sc_texts_has(keys, input->key))
            continue;
        g_ptr_array_add(keys, input->key);
        g_ptr_array_add(plan->inputs, sc_ref(input));
        if (keys->len > 1) {
            g_autofree char *label =
                g_strdup_printf("%s%scopy=%u", input->permutation, *input->permutation ? " " : "", keys->len);
            sc_set_text(&input->permutation, label);
        }
    }
    g_ptr_array_sort(plan->inputs, compare_inputs);
}

/* A file that another entry costs, or that a shader includes, was not skipped. */
static void keep_truly_skipped(ScPlan *plan)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; plan->skipped->len > 0 && i < plan->inputs->len; i++) {
        SC_EACH (char, path, ((const ScCompileInput *)plan->inputs->pdata[i])->files)
            g_hash_table_add(used, path);
    }
    g_autoptr(GPtrArray) all = g_steal_pointer(&plan->skipped);
    plan->skipped = sc_records_new();
    SC_EACH (const ScSkipped, skipped, all) {
        if (g_hash_table_add(used, skipped->path))
            g_ptr_array_add(plan->skipped, sc_ref(skipped));
    }
}

static void mark_listed(const ScPlan *plan)
{
    const char *shader = "";
    unsigned stages = 0;
    SC_EACH (ScCompileInput, input, plan->inputs) {
        stages = strcmp(shader, input->shader) == 0 ? stages : 0;
        shader = input->shader;
        input->is_listed = !(stages & (1U << input->source->stage));
        stages |= 1U << input->source->stage;
    }
}

static bool covers_root(const GPtrArray *paths, const char *root)
{
    for (guint i = 0; paths && i < paths->len; i++) {
        if (sc_path_is_within(root, paths->pdata[i]))
            return true;
    }
    return !paths;
}

ScPlan *sc_discover(const ScConfig *config, ScTree *tree, const GPtrArray *paths, ScCache *cache, GError **error)
{
    g_autoptr(ScPlan) plan = SC_NEW(ScPlan);
    g_autoptr(ScLibrary) library = sc_library_new(config, tree);
    g_autoptr(GHashTable) uses = sc_name_set_new();
    plan->is_whole = true;
    SC_EACH (const ScShaderSet, set, config->shaders) {
        g_auto(ScFinder) finder = {.config = config,
                                   .tree = tree,
                                   .cache = cache,
                                   .library = library,
                                   .set = set,
                                   .is_whole = !paths,
                                   .assumption_uses = uses};
        const guint first = plan->inputs->len;
        if (!finder_start(&finder, error) || !walk_set(&finder, paths, plan, error))
            return NULL;
        sc_finder_record_sweeps(&finder, plan, first, covers_root(paths, finder.root));
        plan->is_whole &= covers_root(paths, finder.root);
    }
    tell_repeats_apart(plan);
    keep_truly_skipped(plan);
    mark_listed(plan);
    sc_inputs_mark_tabled(plan->inputs, config->targets->len);
    sc_plan_supply_texts(plan, config, tree);
    sc_plan_note_idle_settings(plan, uses);
    return g_steal_pointer(&plan);
}

GHashTable *sc_plan_files(const ScPlan *plan)
{
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScCompileInput, input, plan->inputs) {
        SC_EACH (char, name, input->files)
            g_hash_table_add(files, name);
    }
    return files;
}
