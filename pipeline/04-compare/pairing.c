/* Finds the base's result for each new one: by name, then by what was compiled, and last within the shader's family. */
#include "pipeline/04-compare/pairing.h"

#include "base/files/files.h"
#include "base/model/permutation.h"
#include "shadercost/trips.h"

/* High enough to reach the limit of most loops that have one. */
#define RANKING_VALUE 1000.0

void sc_candidates_pair(ScCandidate *before, ScCandidate *after)
{
    after->partner = before;
    before->is_taken = before->is_settled = after->is_settled = true;
}

ScOverlap sc_overlap_with_partner(const ScCandidate *after)
{
    const char *before = after->partner ? after->partner->result->sketch : NULL;
    if (!before || !after->result->sketch || strcmp(before, after->result->sketch) == 0)
        return (ScOverlap){1, 1, 1};
    const ScSketch old = sc_sketch_parse(before);
    const ScSketch now = sc_sketch_parse(after->result->sketch);
    return sc_sketch_overlap(&old, &now);
}

static GPtrArray *candidates_of(const ScResults *results, const ScResults *other)
{
    g_autoptr(GPtrArray) other_cores = sc_results_cores(other);
    GPtrArray *candidates = g_ptr_array_new_full(results->results->len, g_free);
    SC_EACH (const ScResult, result, results->results) {
        const ScCandidate candidate = {result, fmin(sc_result_load(result).cycles, G_MAXDOUBLE),
                                       .is_settled = result->core && !sc_texts_has(other_cores, result->core)};
        g_ptr_array_add(candidates, g_memdup2(&candidate, sizeof candidate));
    }
    return candidates;
}

/* What two results on one core must have in common. */
typedef enum {
    SHADER = 1 << 0,
    FILE_NAME = 1 << 1,
    PERMUTATION = 1 << 2,
    INPUT = 1 << 3,
    ANY_SPELLING = 1 << 4
} Traits;

/* NULL for a result that lacks one of them. */
static char *key_of(const ScResult *result, unsigned traits)
{
    if ((traits & INPUT) && !result->input)
        return NULL;
    const char *name = traits & FILE_NAME ? sc_path_file_name(result->shader) : result->shader;
    g_autofree char *plain = traits & ANY_SPELLING ? sc_plain_permutation(result->permutation) : NULL;
    const char *permutation = plain ? plain : result->permutation;
    return g_strjoin("\n", result->core ? result->core : "", traits & INPUT ? result->input : "",
                     traits & PERMUTATION ? sc_stage_words[result->stage] : "", traits & PERMUTATION ? permutation : "",
                     traits & (SHADER | FILE_NAME) ? name : "", NULL);
}

typedef bool (*Filter)(const ScCandidate *candidate);

static bool is_unsettled(const ScCandidate *candidate)
{
    return !candidate->is_settled;
}

static bool stays_in_place(const ScCandidate *candidate)
{
    return !candidate->is_settled && !candidate->has_moved;
}

static bool is_moving(const ScCandidate *candidate)
{
    return !candidate->is_settled && candidate->has_moved;
}

static bool has_no_stage(const ScCandidate *candidate)
{
    return !candidate->is_settled && candidate->result->stage == SC_STAGE_UNKNOWN;
}

/* Key -> the candidates that have it, the last first. Without a filter, all of them. */
static GHashTable *index_by(unsigned traits, const GPtrArray *candidates, Filter filter)
{
    GHashTable *index = sc_lists_new();
    for (guint i = candidates->len; i-- > 0;) {
        ScCandidate *candidate = candidates->pdata[i];
        char *key = !filter || filter(candidate) ? key_of(candidate->result, traits) : NULL;
        if (key)
            sc_list_under(index, key, candidate);
    }
    return index;
}

static GPtrArray *look_up(GHashTable *index, const ScCandidate *candidate, unsigned traits)
{
    g_autofree char *key = key_of(candidate->result, traits);
    return key ? g_hash_table_lookup(index, key) : NULL;
}

/* Those with one key are paired in their order, and the last old one serves all the new ones that remain. */
static void pair_by(unsigned traits, GPtrArray *const sides[], Filter takes_before, Filter takes_after)
{
    g_autoptr(GHashTable) index = NULL;
    SC_EACH (ScCandidate, after, sides[SC_AFTER]) {
        if (!takes_after(after))
            continue;
        index = index ? index : index_by(traits, sides[SC_BEFORE], takes_before);
        GPtrArray *alike = look_up(index, after, traits);
        if (!alike)
            continue;
        sc_candidates_pair(alike->pdata[alike->len - 1], after);
        if (alike->len > 1)
            g_ptr_array_set_size(alike, (int)alike->len - 1);
    }
}

/* A name says which shader is meant, unless the other side lacks it, or it has only been handed on: its old source is
 * now under a new name, and its new source was under one that is gone. */
static void mark_moves(GPtrArray *const sides[])
{
    for (ScPairSide side = 0; side < SC_SIDE_COUNT; side++) {
        g_autoptr(GHashTable) shaders = index_by(SHADER, sides[side == SC_BEFORE ? SC_AFTER : SC_BEFORE], NULL);
        SC_EACH (ScCandidate, candidate, sides[side])
            candidate->has_moved = !candidate->is_settled && !look_up(shaders, candidate, SHADER);
    }
    g_autoptr(GHashTable) gone = index_by(INPUT, sides[SC_BEFORE], is_moving);
    g_autoptr(GHashTable) fresh = index_by(INPUT, sides[SC_AFTER], is_moving);
    g_autoptr(GHashTable) namesakes = index_by(SHADER | PERMUTATION, sides[SC_BEFORE], stays_in_place);
    SC_EACH (ScCandidate, after, sides[SC_AFTER]) {
        const GPtrArray *namesake = stays_in_place(after) ? look_up(namesakes, after, SHADER | PERMUTATION) : NULL;
        ScCandidate *before = namesake ? namesake->pdata[0] : NULL;
        if (before && look_up(gone, after, INPUT) && look_up(fresh, before, INPUT))
            before->has_moved = after->has_moved = true;
    }
}

/* An old permutation that compiled to the same as a paired one has not been removed in any way that matters. */
static void settle_repeats(const GPtrArray *before)
{
    g_autoptr(GHashTable) paired = sc_name_set_new();
    SC_EACH (const ScCandidate, candidate, before) {
        if (!candidate->is_taken || !candidate->result->input)
            continue;
        g_hash_table_add(paired, key_of(candidate->result, SHADER | INPUT));
    }
    SC_EACH (ScCandidate, candidate, before) {
        g_autofree char *key = key_of(candidate->result, SHADER | INPUT);
        candidate->is_settled |= key && g_hash_table_contains(paired, key);
    }
}

/* A file that keeps less than half of its work may have handed that to a new one, which is then compared with it too.
 */
static void reopen_rewritten(GPtrArray *const sides[])
{
    g_autoptr(GHashTable) rewritten = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScCandidate, after, sides[SC_AFTER]) {
        if (after->partner && sc_overlap_with_partner(after).of_old_work < SC_HALF)
            g_hash_table_add(rewritten, after->partner->result->shader);
    }
    SC_EACH (const ScCandidate, after, sides[SC_AFTER]) {
        if (!after->is_settled)
            g_hash_table_remove(rewritten, after->result->shader);
    }
    SC_EACH (ScCandidate, before, sides[SC_BEFORE])
        before->is_settled &= !before->is_taken || !g_hash_table_contains(rewritten, before->result->shader);
}

static void pair_by_input(GPtrArray *const sides[], GHashTable *renames)
{
    /* A new axis changes the name of every permutation, even of a shader that ignores it. */
    pair_by(SHADER | INPUT, sides, NULL, is_unsettled);
    pair_by(FILE_NAME | PERMUTATION | INPUT, sides, is_moving, is_moving);
    pair_by(PERMUTATION | INPUT, sides, is_moving, is_moving);
    pair_by(INPUT, sides, is_moving, is_moving);
    SC_EACH (const ScCandidate, after, sides[SC_AFTER]) {
        if (after->partner && strcmp(after->partner->result->shader, after->result->shader) != 0)
            g_hash_table_replace(renames, g_strdup(after->result->shader), g_strdup(after->partner->result->shader));
    }
}

static double own_value(const ScLoopInput *input)
{
    return isfinite(input->high) ? input->high : RANKING_VALUE;
}

/* With the inputs that are not assumed at RANKING_VALUE. `values`, if given, has a ScLoopInput for each name, whose
 * value holds instead. The result is never below the candidate's cycles. */
static double cycles_at(const ScCandidate *candidate, GHashTable *values)
{
    const ScResult *result = candidate->result;
    g_autoptr(ScTripModel) model = sc_trip_model_new(result->loops);
    SC_EACH (const ScLoopCount, loop, result->loops) {
        SC_EACH (const ScLoopInput, input, loop->inputs) {
            const double value = own_value(values ? g_hash_table_lookup(values, input->name) : input);
            if (!sc_trip_model_is_set(model, input->name) || value != own_value(input))
                sc_trip_model_set(model, input->name, (ScInterval){value, value});
        }
    }
    g_autofree ScTrips *trips = sc_trip_model_count(model);
    const ScRuns runs = {trips, result->loops->len, 1};
    double cycles = candidate->cycles;
    SC_EACH (const ScVariant, variant, result->variants) {
        for (guint i = 0; variant->by_trips && i < variant->by_trips->cycles->len; i++) {
            const char *unit = sc_figure_at(variant->by_trips->cycles, i)->name;
            cycles = fmax(cycles, sc_cost_term_cycles(variant->by_trips, unit, runs));
        }
    }
    return cycles;
}

/* One trip of a run-time loop does not tell `n` trips from `4 * n`, so all are costed at one value of their inputs. */
static void count_open_loops(ScCandidate *candidate)
{
    bool is_open = false;
    SC_EACH (const ScLoopCount, loop, candidate->result->loops)
        is_open |= loop->kind == SC_TRIPS_RUN_TIME;
    if (is_open && !candidate->is_settled)
        candidate->cycles = cycles_at(candidate, NULL);
}

/* Name -> the ScLoopInput that has the highest value. */
static GHashTable *highest_inputs(const GPtrArray *candidates)
{
    GHashTable *highest = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScCandidate, candidate, candidates) {
        SC_EACH (const ScLoopCount, loop, candidate->result->loops) {
            SC_EACH (ScLoopInput, input, loop->inputs) {
                const ScLoopInput *other = g_hash_table_lookup(highest, input->name);
                if (!other || own_value(other) < own_value(input))
                    g_hash_table_insert(highest, input->name, input);
            }
        }
    }
    return highest;
}

/* A lower assumption makes a shader no cheaper, so one side of a family is ranked at the highest that any of it has. */
static void rank_alike(const GPtrArray *candidates)
{
    g_autoptr(GHashTable) highest = highest_inputs(candidates);
    SC_EACH (ScCandidate, candidate, candidates) {
        bool assumes_less = false;
        SC_EACH (const ScLoopCount, loop, candidate->result->loops) {
            SC_EACH (const ScLoopInput, input, loop->inputs)
                assumes_less |= own_value(input) < own_value(g_hash_table_lookup(highest, input->name));
        }
        candidate->rank = assumes_less && !candidate->is_settled ? cycles_at(candidate, highest) : candidate->cycles;
    }
}

void sc_pair_within_families(GPtrArray *const sides[SC_SIDE_COUNT], GHashTable *renames)
{
    for (ScPairSide side = 0; side < SC_SIDE_COUNT; side++) {
        SC_EACH (ScCandidate, candidate, sides[side])
            count_open_loops(candidate);
    }
    sc_find_families(sides, renames);
    GHashTable *families[SC_SIDE_COUNT] = {sc_lists_new(), sc_lists_new()};
    for (ScPairSide side = 0; side < SC_SIDE_COUNT; side++) {
        SC_EACH (ScCandidate, candidate, sides[side]) {
            const char *core = candidate->result->core;
            sc_list_under(families[side], g_strdup_printf("%u %s", candidate->family, core ? core : ""), candidate);
        }
    }
    GHashTableIter old_families;
    g_hash_table_iter_init(&old_families, families[SC_BEFORE]);
    for (void *key, *before; g_hash_table_iter_next(&old_families, &key, &before);) {
        GPtrArray *const family[SC_SIDE_COUNT] = {before, g_hash_table_lookup(families[SC_AFTER], key)};
        if (!family[SC_AFTER])
            continue;
        rank_alike(family[SC_BEFORE]);
        rank_alike(family[SC_AFTER]);
        sc_pair_family(family);
    }
    g_hash_table_unref(families[SC_BEFORE]);
    g_hash_table_unref(families[SC_AFTER]);
}

bool sc_any_unsettled(const GPtrArray *candidates)
{
    SC_EACH (const ScCandidate, candidate, candidates) {
        if (!candidate->is_settled)
            return true;
    }
    return false;
}

static void pair_candidates(GPtrArray *const sides[], GHashTable *renames)
{
    pair_by(SHADER | PERMUTATION | INPUT, sides, is_unsettled, is_unsettled);
    if (!sc_any_unsettled(sides[SC_AFTER]))
        return;
    mark_moves(sides);
    pair_by(SHADER | PERMUTATION, sides, stays_in_place, stays_in_place);
    pair_by(SHADER | PERMUTATION | ANY_SPELLING, sides, stays_in_place, stays_in_place);
    if (!sc_any_unsettled(sides[SC_AFTER]))
        return;
    pair_by_input(sides, renames);
    settle_repeats(sides[SC_BEFORE]);
    reopen_rewritten(sides);
    sc_pair_within_families(sides, renames);
    /* A file that cannot be read has no stage to match. */
    pair_by(SHADER, sides, is_unsettled, has_no_stage);
    pair_by(SHADER, sides, has_no_stage, is_unsettled);
}

/* A shader that is now passed over has not been deleted: nothing measures it any more. */
static ScResult *result_of_skipped(const ScResult *before, const ScSkipped *skipped)
{
    if (!skipped || skipped->kind == SC_SKIPPED_COPY || before->status != SC_STATUS_OK)
        return NULL;
    ScResult *after = SC_NEW(ScResult);
    after->shader = g_strdup(before->shader);
    after->permutation = g_strdup(before->permutation);
    after->core = g_strdup(before->core);
    after->stage = before->stage;
    sc_result_refuse(after, SC_STATUS_UNSUPPORTED, "the file is skipped: %s", skipped->reason);
    return after;
}

static int compare_changes(const void *left, const void *right)
{
    const ScChange *a = *(const ScChange *const *)left;
    const ScChange *b = *(const ScChange *const *)right;
    return sc_result_compare(a->after ? a->after : a->before, b->after ? b->after : b->before);
}

void sc_changes_sort(GPtrArray *changes)
{
    g_ptr_array_sort(changes, compare_changes);
}

void sc_comparison_pair(ScComparison *comparison)
{
    ScResults *results = comparison->results;
    g_autoptr(GPtrArray) old = candidates_of(comparison->base, results);
    g_autoptr(GPtrArray) now = candidates_of(results, comparison->base);
    GPtrArray *const sides[SC_SIDE_COUNT] = {old, now};
    pair_candidates(sides, comparison->renames);
    sc_pair_strangers(sides, comparison->renames);
    SC_EACH (const ScCandidate, after, now)
        g_ptr_array_add(results->changes, sc_change_new(after->partner ? after->partner->result : NULL, after->result));

    g_autoptr(GHashTable) skipped_files = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (ScSkipped, skipped, results->skipped)
        g_hash_table_insert(skipped_files, skipped->path, skipped);
    SC_EACH (const ScCandidate, before, old) {
        if (before->is_taken)
            continue;
        g_autoptr(ScResult) after =
            result_of_skipped(before->result, g_hash_table_lookup(skipped_files, before->result->shader));
        g_ptr_array_add(results->changes, sc_change_new(before->result, after));
    }
    sc_changes_sort(results->changes);
}
