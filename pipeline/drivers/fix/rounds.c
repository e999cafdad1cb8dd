/* One rewrite moves the lines of the next and changes what that is worth. So a round makes at most one rewrite in any
 * input, with its followers, and the next round reads the changed files afresh. Lowerings move no line, and were proved
 * together, so they wait until nothing else is left and are then all made in one round. */
#include "pipeline/drivers/fix/fix.h"
#include "pipeline/drivers/fix/round.h"

typedef struct {
    ScSweepRequest request; /* without a plan */
    ScFix *fix;
    GHashTable *chosen; /* the shaders that the user named */
    GHashTable *tried;  /* a digest of some edits -> the ScBlocker that they met */
    GHashTable *moved;  /* an input's label -> how far the rewrites so far can have moved its colours, a double */
    ScResults *first;   /* before any change */
} Fixer;

static double moved_so_far(const Fixer *fixer, const ScCompiled *compiled)
{
    g_autofree char *label = sc_shader_label(compiled->input->shader, compiled->input->permutation);
    const double *moved = g_hash_table_lookup(fixer->moved, label);
    return moved ? *moved : 0;
}

/* False if it was tried before, or the errors of several rewrites would add up to too much. */
static bool is_worth_trying(const Fixer *fixer, ScPatchCandidate *candidate)
{
    if (candidate->edits->len == 0)
        return false;
    g_autofree char *digest = sc_edits_digest(candidate->edits);
    const ScBlocker *met = g_hash_table_lookup(fixer->tried, digest);
    if (met) {
        sc_blocker_merge(&candidate->blocker, (ScBlocker){met->obstacle, g_strdup(met->detail)});
        return false;
    }
    SC_EACH (const ScCompiled, compiled, candidate->affected) {
        if (moved_so_far(fixer, compiled) + sc_candidate_error(candidate, compiled) > SC_COLOUR_TOLERANCE) {
            sc_blocker_merge(&candidate->blocker, (ScBlocker){SC_OBSTACLE_ADDS_UP, NULL});
            return false;
        }
    }
    return true;
}

/* Claims the candidate's inputs for this round, unless another has one of them. */
static bool claim(const ScPatchCandidate *candidate, GHashTable *claimed)
{
    SC_EACH (const ScCompiled, compiled, candidate->affected) {
        if (g_hash_table_contains(claimed, compiled))
            return false;
    }
    SC_EACH (ScCompiled, compiled, candidate->affected)
        g_hash_table_add(claimed, compiled);
    return true;
}

/* Adds to `busy` the shaders that have something for the next round to look at. */
static GPtrArray *choose(const Fixer *fixer, const ScRound *round, bool lowers, GHashTable *busy)
{
    GPtrArray *taken = g_ptr_array_new();
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    SC_EACH (ScPatchCandidate, candidate, round->candidates) {
        if (sc_candidate_lowers(candidate) != lowers || !is_worth_trying(fixer, candidate))
            continue;
        SC_EACH (const ScCompiled, compiled, candidate->affected) {
            if (g_hash_table_contains(fixer->chosen, compiled->input->shader))
                g_hash_table_add(busy, g_strdup(compiled->input->shader));
        }
        if (!lowers && !claim(candidate, claimed))
            continue;
        sc_followers_add(candidate, round->followers);
        g_ptr_array_add(taken, candidate);
    }
    return taken;
}

static bool apply_to_file(const Fixer *fixer, const ScRound *round, const char *path, const GPtrArray *edits,
                          GError **error)
{
    ScEditBuffer *buffer = g_hash_table_lookup(fixer->fix->buffers, path);
    if (!buffer)
        g_hash_table_insert(fixer->fix->buffers, g_strdup(path),
                            buffer = sc_edit_buffer_new(sc_view(round->sweep, path)->bytes));
    if (!sc_edit_buffer_apply(buffer, edits))
        return sc_fail(error, "%s: the rewrites do not fit the file, so nothing was changed; leave it out", path);
    g_autofree char *absolute = sc_config_resolve(fixer->request.config, path);
    g_autofree char *real = sc_real_path(absolute);
    g_autoptr(GBytes) bytes = sc_edit_buffer_bytes(buffer);
    sc_tree_override(fixer->request.tree, real ? real : absolute, bytes);
    return true;
}

static void add_clauses(GPtrArray *clauses, const char *more)
{
    g_auto(GStrv) parts = g_strsplit(more ? more : "", "], ", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *clause = g_strconcat(*part, part[1] ? "]" : "", NULL);
        sc_texts_add(clauses, clause);
    }
}

/* Whether only guessed ranges allow one of the edits in this input. */
static bool rests_on_guess(const ScRound *round, const ScPatchCandidate *candidate, const ScCompiled *compiled)
{
    for (guint i = 0; compiled->inspection && i < compiled->inspection->highp_needed->len; i++) {
        const ScDeclaration *need = compiled->inspection->highp_needed->pdata[i];
        const ScLocation place = sc_input_locate(compiled->input, need->line);
        SC_EACH (const ScFileEdit, edit, candidate->edits) {
            if (edit->edit->line == place.line && sc_texts_has(edit->edit->lowered, need->name) &&
                strcmp(edit->path, sc_view_real_path(round->sweep, place.path)) == 0)
                return true;
        }
    }
    return false;
}

/* The finding as it is reported among those that were fixed. */
static ScFinding *account_of(const ScRound *round, const ScPatchCandidate *candidate)
{
    ScFinding *finding = sc_candidate_finding(candidate);
    g_autoptr(GPtrArray) clauses = sc_texts_new();
    bool is_bounded = true;
    finding->worst_error = 0;
    SC_EACH (const ScCompiled, compiled, candidate->affected) {
        const ScProposal *own = g_hash_table_lookup(candidate->by_input, compiled);
        finding->worst_error = fmax(finding->worst_error, sc_candidate_error(candidate, compiled));
        is_bounded &= !own || !isnan(own->observation->worst_error);
        if (own && !sc_candidate_lowers(candidate))
            add_clauses(clauses, own->observation->assume);
        else if (rests_on_guess(round, candidate, compiled))
            add_clauses(clauses, compiled->inspection->assume);
    }
    finding->worst_error = is_bounded ? finding->worst_error : NAN;
    g_free(finding->assume);
    finding->assume = clauses->len > 0 ? sc_texts_join(clauses, ", ") : NULL;
    sc_set_text(&finding->no_patch, ((const ScProposal *)candidate->proposals->pdata[0])->left_out);
    return finding;
}

/* Lowerings that are made together have one error in an input, however many candidates they are. */
static void add_errors(const Fixer *fixer, const GPtrArray *passed)
{
    g_autoptr(GHashTable) totals = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScPatchCandidate, candidate, passed) {
        SC_EACH (ScCompiled, compiled, candidate->affected) {
            double *total = g_hash_table_lookup(totals, compiled);
            if (!total)
                g_hash_table_insert(totals, compiled, total = g_new0(double, 1));
            *total = fmax(*total, moved_so_far(fixer, compiled) + sc_candidate_error(candidate, compiled));
        }
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, totals);
    for (void *compiled, *total; g_hash_table_iter_next(&each, &compiled, &total);) {
        const ScCompileInput *input = ((const ScCompiled *)compiled)->input;
        g_hash_table_insert(fixer->moved, sc_shader_label(input->shader, input->permutation), total);
    }
}

static bool apply(const Fixer *fixer, const ScRound *round, const GPtrArray *passed, GError **error)
{
    g_autoptr(GHashTable) by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    SC_EACH (const ScPatchCandidate, candidate, passed) {
        g_autoptr(GPtrArray) edits = sc_edits_with_companions(candidate->edits);
        bool is_new = false;
        SC_EACH (ScFileEdit, edit, edits) {
            GPtrArray *in_file = g_hash_table_lookup(by_path, edit->path);
            if (!in_file)
                g_hash_table_insert(by_path, edit->path, in_file = g_ptr_array_new());
            if (!sc_edits_have(in_file, edit)) {
                g_ptr_array_add(in_file, edit);
                is_new = true;
            }
        }
        if (is_new)
            g_ptr_array_add(fixer->fix->applied, account_of(round, candidate));
    }
    add_errors(fixer, passed);
    GHashTableIter each;
    g_hash_table_iter_init(&each, by_path);
    for (void *path, *in_file; g_hash_table_iter_next(&each, &path, &in_file);) {
        g_autoptr(GPtrArray) edits = sc_edits_in(in_file, path);
        if (!apply_to_file(fixer, round, path, edits, error))
            return false;
    }
    return true;
}

static void blocker_free(void *blocker)
{
    sc_blocker_clear(blocker);
    g_free(blocker);
}

/* Adds those that pass to `passed`. One that fails with followers stays in `taken`, with half of them. */
static bool run_trials(const Fixer *fixer, const ScRound *round, GPtrArray *taken, GPtrArray *passed, GError **error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    SC_EACH (ScPatchCandidate, candidate, taken)
        sc_candidate_prepare(candidate, round->sweep, jobs);
    if (jobs->len > 0 && !sc_engine_run(fixer->request.engine, jobs, error))
        return false;
    guint kept = 0;
    SC_EACH (ScPatchCandidate, candidate, taken) {
        if (sc_candidate_passes(candidate, round->sweep)) {
            g_ptr_array_add(passed, candidate);
            g_ptr_array_extend(passed, candidate->followers, NULL, NULL);
        } else if (sc_candidate_halve(candidate)) {
            taken->pdata[kept++] = candidate;
            continue;
        }
        const ScBlocker met = {candidate->blocker.obstacle, g_strdup(candidate->blocker.detail)};
        g_hash_table_insert(fixer->tried, sc_edits_digest(candidate->edits), g_memdup2(&met, sizeof met));
    }
    g_ptr_array_set_size(taken, (int)kept);
    return true;
}

static bool try_candidates(const Fixer *fixer, const ScRound *round, bool lowers, GHashTable *busy, GError **error)
{
    g_autoptr(GPtrArray) taken = choose(fixer, round, lowers, busy);
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    while (taken->len > 0) {
        if (!run_trials(fixer, round, taken, passed, error))
            return false;
    }
    return apply(fixer, round, passed, error);
}

static void list_left(const Fixer *fixer, const ScRound *round)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScPatchCandidate, candidate, round->candidates) {
        /* A rewrite that met no obstacle and was not made gains nothing. */
        const bool is_worthless = candidate->edits->len > 0 && candidate->blocker.obstacle == SC_OBSTACLE_NONE;
        if (!is_worthless && !candidate->draft->patch->is_part && g_hash_table_add(listed, (void *)candidate->draft))
            g_ptr_array_add(fixer->fix->left, sc_candidate_finding(candidate));
    }
    SC_EACH (const ScProposal, proposal, round->sweep->proposals) {
        if (!sc_results_are_estimates(round->sweep->results) && proposal->edits && proposal->draft->gains_nothing &&
            g_hash_table_contains(fixer->chosen, proposal->compiled->input->shader) &&
            g_hash_table_add(listed, proposal->draft))
            g_ptr_array_add(fixer->fix->gainless, sc_ref(proposal->draft->finding));
    }
}

static void list_unread(const Fixer *fixer, const ScRound *round)
{
    ScFix *fix = fixer->fix;
    const char *last = NULL;
    SC_EACH (ScResult, result, round->sweep->results->results) {
        if (!g_hash_table_contains(fixer->chosen, result->shader))
            continue;
        if (result->status == SC_STATUS_ERROR || result->status == SC_STATUS_FAILED)
            fix->status =
                MAX(fix->status, result->status == SC_STATUS_ERROR ? SC_EXIT_SHADERS_FAILED : SC_EXIT_TOOL_FAILED);
        if ((result->status != SC_STATUS_OK || result->rules_skipped) && g_strcmp0(last, result->shader) != 0) {
            g_ptr_array_add(fix->unread, sc_ref(result));
            last = result->shader;
        }
    }
}

/* The last round read the changed files as any later run will. Both lists of results are in order. */
static bool conclude(const Fixer *fixer, const ScRound *round, GError **error)
{
    const GPtrArray *now = round->sweep->results->results;
    guint at = 0;
    SC_EACH (const ScResult, before, fixer->first->results) {
        while (at < now->len && sc_result_compare(now->pdata[at], before) < 0)
            at++;
        const ScResult *after = at < now->len && sc_result_compare(now->pdata[at], before) == 0 ? now->pdata[at] : NULL;
        if (before->status != SC_STATUS_OK)
            continue;
        if (!after || after->status != SC_STATUS_OK)
            return sc_fail(error, "%s: with the rewrites it does not compile for %s, so nothing was changed",
                           before->shader, before->core);
        ScSaving *saving = sc_saving_between(before, after, NULL);
        if (saving)
            g_ptr_array_add(fixer->fix->savings, saving);
    }
    list_left(fixer, round);
    list_unread(fixer, round);
    return true;
}

static bool run_rounds(Fixer *fixer, GError **error)
{
    g_autoptr(GHashTable) active = g_hash_table_ref(fixer->chosen);
    for (int count = 1;; count++) {
        g_auto(ScRound) round = {0};
        if (!sc_round_start(&round, fixer->request, active, error))
            return false;
        if (!fixer->first)
            fixer->request.unpatched = fixer->first = sc_ref(round.sweep->results);
        if (count > SC_MAX_FIX_ROUNDS) {
            sc_note("stopped at the limit of %d rounds; run `fix` again for the rest", SC_MAX_FIX_ROUNDS);
            g_ptr_array_set_size(round.candidates, 0);
            return conclude(fixer, &round, error);
        }
        g_autoptr(GHashTable) busy = sc_name_set_new();
        if (!try_candidates(fixer, &round, false, busy, error))
            return false;
        const bool is_idle = g_hash_table_size(busy) == 0;
        if (is_idle && g_hash_table_size(active) == g_hash_table_size(fixer->chosen)) {
            const guint applied = fixer->fix->applied->len;
            if (!try_candidates(fixer, &round, true, busy, error))
                return false;
            if (fixer->fix->applied->len == applied)
                return conclude(fixer, &round, error);
        }
        g_hash_table_unref(active);
        active = g_hash_table_ref(is_idle || count == SC_MAX_FIX_ROUNDS ? fixer->chosen : busy);
    }
}

void sc_fix_free(ScFix *fix)
{
    g_hash_table_unref(fix->buffers);
    g_ptr_array_unref(fix->applied);
    g_ptr_array_unref(fix->left);
    g_ptr_array_unref(fix->gainless);
    g_ptr_array_unref(fix->savings);
    g_ptr_array_unref(fix->unread);
    g_free(fix);
}

/* Captures and workloads only rank findings, and would be read again in every round. What -D has pinned is
 * fixed in all its permutations, as each is checked anyway. */
static ScConfig *without_device_data(const ScConfig *config)
{
    g_autoptr(ScConfig) all = sc_config_with_all_permutations(config);
    ScConfig *copy = sc_clone(all);
    g_ptr_array_set_size(copy->targets, 0);
    SC_EACH (const ScTarget, target, config->targets) {
        ScTarget *bare = sc_clone(target);
        sc_set_text(&bare->capture, NULL);
        sc_set_text(&bare->workload, NULL);
        g_ptr_array_add(copy->targets, bare);
    }
    return copy;
}

ScFix *sc_fix_run(const ScConfig *config, ScTree *tree, const ScRuleSet *rules, ScEngine *engine, const ScPlan *chosen,
                  bool is_unsafe, GError **error)
{
    g_autoptr(ScFix) fix = g_new(ScFix, 1);
    *fix = (ScFix){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)sc_edit_buffer_free),
                   sc_records_new(),
                   sc_records_new(),
                   sc_records_new(),
                   sc_records_new(),
                   sc_records_new(),
                   SC_EXIT_PASSED};
    g_autoptr(GHashTable) shaders = sc_name_set_new();
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, blocker_free);
    g_autoptr(GHashTable) moved = sc_name_map_new();
    SC_EACH (const ScCompileInput, input, chosen->inputs)
        g_hash_table_add(shaders, g_strdup(input->shader));
    g_autoptr(ScConfig) compiling = without_device_data(config);
    const ScSweepRequest request = {
        compiling, tree, rules, engine, .is_partial = true, .patch_checks = is_unsafe ? SC_CHECK_ALL : SC_CHECK_PROVED};
    Fixer fixer = {request, fix, shaders, tried, moved, NULL};
    const bool finished = run_rounds(&fixer, error);
    sc_unref(fixer.first);
    if (finished && sc_engine_failures(engine) > 0) {
        sc_note("the compiler crashed or timed out, so some rewrites may be missing");
        fix->status = SC_EXIT_TOOL_FAILED;
    }
    return finished ? g_steal_pointer(&fix) : NULL;
}
