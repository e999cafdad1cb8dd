/* Has the engine compile a plan, and maps what it says back to the authors' files. */
#include "base/files/files.h"
#include "base/platform/interrupt.h"
#include "base/platform/threads.h"
#include "base/records/share.h"
#include "pipeline/02-compile/engine.h"
#include "pipeline/02-compile/line_tables.h"
#include "pipeline/02-compile/share_loops.h"
#include "pipeline/02-compile/source_files.h"
#include "shadercost/scale.h"
#include "shadercost/stages.h"
#include "shadercost/trips.h"

enum { INPUT_DIGITS = 16 };

// clang-format off
SC_DEFINE_RECORD(ScCompiled,
    SC_RECORD(ScCompiled, input, ScCompileInput, SC_PLAIN),
    SC_RECORDS(ScCompiled, results, ScResult, SC_PLAIN),
    SC_RECORD(ScCompiled, inspection, ScInspection, SC_PLAIN));
// clang-format on

/* Puts `own` in the place of a list that is shared, and returns the reference to that. */
static GPtrArray *replace_list(GPtrArray **slot, GPtrArray *own)
{
    GPtrArray *shared = *slot;
    *slot = own;
    return shared;
}

static void map_messages(ScResult *result, const ScCompileInput *input)
{
    if (result->messages->len == 0)
        return;
    g_autoptr(GPtrArray) unmapped = replace_list(&result->messages, sc_records_new());
    SC_EACH (const ScMessage, shared, unmapped) {
        ScMessage *message = sc_clone(shared);
        g_ptr_array_add(result->messages, message);
        if (message->path)
            continue;
        const ScSpan *span = sc_input_span(input, message->line);
        const ScLocation location = sc_input_locate(input, message->line);
        message->path = g_strdup(location.path);
        message->line = location.line;
        /* What a compiler says after a missing include only follows from it. */
        if (span && span->problem && result->status == SC_STATUS_ERROR) {
            sc_set_text(&message->text, span->problem);
            sc_set_text(&result->reason, span->problem);
            break;
        }
    }
}

static void map_loops(ScResult *result, const ScCompileInput *input)
{
    if (result->loops->len == 0)
        return;
    g_autoptr(GPtrArray) unmapped = replace_list(&result->loops, sc_records_new());
    SC_EACH (const ScLoopCount, shared, unmapped) {
        ScLoopCount *loop = sc_clone_sharing_lists(shared);
        g_ptr_array_add(result->loops, loop);
        const ScLocation location = sc_input_locate(input, loop->line);
        loop->path = g_strdup(location.path);
        loop->line = location.line;
        loop->needs_config |= input->is_generated;
    }
}

static void add_adjustments(ScResult *result, const ScCompileInput *input)
{
    if (input->adjustments->len == 0)
        return;
    g_autoptr(GPtrArray) compilers = replace_list(&result->adjustments, sc_texts_new());
    SC_EACH (const char, adjustment, compilers)
        sc_texts_add(result->adjustments, adjustment);
    SC_EACH (const char, adjustment, input->adjustments)
        sc_texts_add(result->adjustments, adjustment);
}

static ScAssumed *assumed_by(const ScSource *source)
{
    ScAssumed *assumed = source->assumptions->len > 0 ? SC_NEW(ScAssumed) : NULL;
    SC_EACH (const ScAssumption, assumption, source->assumptions) {
        g_ptr_array_add(assumed->inputs,
                        sc_loop_input_new(assumption->name, (ScInterval){assumption->low, assumption->high}));
    }
    return assumed;
}

/* `target` may be NULL. */
static double budget_of(const ScConfig *config, const ScTarget *target, const ScResult *result)
{
    const double budget = sc_gate_budget(config->gate, result);
    const bool is_targets = isnan(budget) && result->stage == SC_STAGE_FRAGMENT && target;
    return is_targets ? round(sc_target_fragment_budget(target) * 100) / 100 : budget;
}

/* A sweep holds very many results, so they share their lists with the answers. Later stages change only `links_with`,
 * or else a clone. */
static ScResult *complete(const ScSweep *sweep, const ScCompiled *compiled, const ScTarget *target,
                          const ScResult *answer)
{
    const ScCompileInput *input = compiled->input;
    ScResult *result = sc_clone_sharing_lists(answer);
    sc_set_text(&result->shader, input->shader);
    sc_set_text(&result->permutation, input->permutation);
    sc_set_text(&result->core, target->core);
    result->stage = input->source->stage;
    result->api = input->source->api;
    result->input = g_strndup(input->key, INPUT_DIGITS);
    result->code =
        compiled->inspection && *input->permutation ? g_strndup(compiled->inspection->digest, INPUT_DIGITS) : NULL;
    result->command = sc_engine_command(sweep->engine, sweep->config, input, target->core);
    result->budget_cycles = budget_of(sweep->config, target, result);
    add_adjustments(result, input);
    if (result->status == SC_STATUS_OK && compiled->inspection)
        sc_set_text(&result->rules_skipped, compiled->inspection->skipped);
    map_messages(result, input);
    if (input->is_tentative && result->status == SC_STATUS_ERROR)
        sc_result_decline(result,
                          "it does not compile with this specialization alone; list the sets that ship in `variants`");
    map_loops(result, input);
    return result;
}

static ScListing *map_listing(const ScListing *answer, const ScCompileInput *input)
{
    ScListing *listing = SC_NEW(ScListing);
    listing->shader = g_strdup(input->shader);
    listing->permutation = g_strdup(input->permutation);
    listing->core = g_strdup(answer->core);
    listing->stage = input->source->stage;
    g_autofree char *generated = sc_generated_name(input);
    SC_EACH (const ScLineCost, expanded, answer->lines) {
        const ScLocation location = sc_locate_for_listing(input, expanded->line, generated);
        const bool is_own = strcmp(location.path, input->shader) == 0;
        ScLineCost *line = is_own && location.line == expanded->line ? sc_ref(expanded) : sc_clone(expanded);
        if (line != expanded) {
            sc_set_text(&line->path, is_own ? NULL : location.path);
            line->line = location.line;
        }
        g_ptr_array_add(listing->lines, line);
    }
    SC_EACH (const ScCallSite, expanded, answer->calls) {
        const ScLocation location = sc_input_locate(input, expanded->line);
        ScCallSite *call = sc_clone(expanded);
        call->path = strcmp(location.path, input->shader) == 0 ? NULL : g_strdup(location.path);
        call->line = location.line;
        g_ptr_array_add(listing->calls, call);
    }
    SC_EACH (const ScCure, expanded, answer->cures) {
        const ScLocation location = sc_input_locate(input, expanded->line);
        ScCure *cure = sc_clone(expanded);
        cure->path = strcmp(location.path, input->shader) == 0 ? NULL : g_strdup(location.path);
        cure->line = location.line;
        g_ptr_array_add(listing->cures, cure);
    }
    return listing;
}

static ScJob *job_for(const ScCompileInput *input)
{
    ScJob *job = SC_NEW(ScJob);
    job->source = sc_ref(input->source);
    job->key = g_strdup(input->key);
    return job;
}

ScListing *sc_compile_listing(ScEngine *engine, const ScCompileInput *input, const ScResult *result, GError **error)
{
    if (input->refusal)
        return NULL;
    g_autoptr(GPtrArray) jobs = sc_records_new();
    ScJob *job = job_for(input);
    job->listing_core = g_strdup(result->core);
    g_ptr_array_add(jobs, job);
    if (!sc_engine_run(engine, jobs, error) || !job->listing)
        return NULL;
    g_autoptr(ScListing) listing = engine->malioc ? sc_share_among_lines(result, job->listing) : sc_ref(job->listing);
    return map_listing(listing, input);
}

static gboolean tables_agree(const void *a, const void *b)
{
    return sc_line_tables_agree(a, b);
}

/* Cores with equal line costs share a table. The job's tables are those of the last of the results. */
static GPtrArray *map_tables(const ScSweep *sweep, const ScCompiled *compiled, const ScJob *job)
{
    GPtrArray *tables = sc_records_new();
    for (guint i = 0; i < job->tables->len; i++) {
        const ScLineTable *answer = job->tables->pdata[i];
        const ScResult *result = compiled->results->pdata[compiled->results->len - job->tables->len + i];
        if (result->status != SC_STATUS_OK || answer->rows->len == 0)
            continue;
        g_autoptr(ScLineTable) table =
            sc_line_table_map(answer, compiled->input, result, sweep->engine->malioc != NULL);
        guint equal = 0;
        if (g_ptr_array_find_with_equal_func(tables, table, tables_agree, &equal))
            sc_texts_add(((ScLineTable *)tables->pdata[equal])->cores, result->core);
        else
            g_ptr_array_add(tables, g_steal_pointer(&table));
    }
    return tables;
}

/* One input on its way into the sweep. */
typedef struct {
    ScCompiled *compiled;
    ScJob *job; /* NULL if the input was refused, and once its answers are mapped */
    ScListing *listing;
    GPtrArray *tables; /* ScLineTable; NULL if the input was refused */
} Collected;

static void collected_free(void *data)
{
    Collected *collected = data;
    sc_unref(collected->compiled);
    sc_unref(collected->job);
    sc_unref(collected->listing);
    g_clear_pointer(&collected->tables, g_ptr_array_unref);
    g_free(collected);
}

static void map_answers(void *item, void *context)
{
    const ScSweep *sweep = context;
    Collected *collected = item;
    ScCompiled *compiled = collected->compiled;
    const ScCompileInput *input = compiled->input;
    g_autoptr(ScJob) job = g_steal_pointer(&collected->job);
    compiled->inspection = job ? sc_ref(job->inspection) : NULL;
    g_autoptr(ScAssumed) assumed = assumed_by(input->source);
    g_autoptr(GPtrArray) links_with = sc_texts_new(); /* the same on every core */
    for (guint i = 0; i < sweep->config->targets->len; i++) {
        ScResult *result =
            complete(sweep, compiled, sweep->config->targets->pdata[i], job ? job->results->pdata[i] : input->refusal);
        result->assumed = sc_ref(assumed);
        g_ptr_array_unref(replace_list(&result->links_with, g_ptr_array_ref(links_with)));
        g_ptr_array_add(compiled->results, result);
    }
    collected->listing = job && job->listing ? map_listing(job->listing, input) : NULL;
    collected->tables = job ? map_tables(sweep, compiled, job) : NULL;
}

static void add_line_costs(const ScSweep *sweep, const Collected *collected)
{
    const ScCompileInput *input = collected->compiled->input;
    g_autofree char *generated = sc_generated_name(input);
    bool needs_generated = false;
    if (collected->listing) {
        g_ptr_array_add(sweep->results->listings, sc_ref(collected->listing));
        SC_EACH (const ScLineCost, line, collected->listing->lines)
            needs_generated |= g_strcmp0(line->path, generated) == 0;
    }
    SC_EACH (const ScLineTable, table, collected->tables) {
        g_ptr_array_add(sweep->results->line_tables, sc_ref(table));
        needs_generated |= sc_texts_has(table->files, generated);
    }
    if (needs_generated)
        sc_add_generated_source(sweep, input, generated);
}

/* Takes the jobs, of which there is one for each input that was not refused. */
static bool add_inputs(ScSweep *sweep, const ScPlan *plan, GPtrArray *jobs, bool listings, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_full(plan->inputs->len, collected_free);
    guint next = 0;
    SC_EACH (const ScCompileInput, input, plan->inputs) {
        Collected *collected = g_new0(Collected, 1);
        collected->compiled = SC_NEW(ScCompiled);
        collected->compiled->input = sc_ref(input);
        collected->job = input->refusal ? NULL : g_steal_pointer(&jobs->pdata[next]);
        next += !input->refusal;
        g_ptr_array_add(all, collected);
    }
    sc_parallel_each(all, sc_engine_threads_for(sweep->engine, all), map_answers, sweep);
    if (listings)
        sc_add_source_files(sweep, plan);
    if (sc_interrupted())
        return sc_fail(error, "interrupted");
    SC_EACH (const Collected, collected, all) {
        g_ptr_array_add(sweep->compiled, sc_ref(collected->compiled));
        SC_EACH (const ScResult, result, collected->compiled->results)
            g_ptr_array_add(sweep->results->results, sc_ref(result));
        if (listings && collected->tables)
            add_line_costs(sweep, collected);
    }
    return true;
}

static bool compiles_with_a_switch(const GPtrArray *all, guint index, guint target)
{
    const ScCompileInput *input = ((const ScCompiled *)all->pdata[index])->input;
    while (index > 0 && strcmp(((const ScCompiled *)all->pdata[index - 1])->input->shader, input->shader) == 0)
        index--;
    for (; index < all->len; index++) {
        const ScCompiled *other = all->pdata[index];
        if (strcmp(other->input->shader, input->shader) != 0)
            break;
        if (other->input->is_tentative && other->input->source->stage == input->source->stage &&
            ((const ScResult *)other->results->pdata[target])->status == SC_STATUS_OK)
            return true;
    }
    return false;
}

/* Where the engine always sets one of a file's switches, the text with none set is no shader. */
static void excuse_unswitched(const GPtrArray *all)
{
    for (guint i = 0; i < all->len; i++) {
        const ScCompiled *compiled = all->pdata[i];
        for (guint target = 0; compiled->input->may_need_switch && target < compiled->results->len; target++) {
            ScResult *result = compiled->results->pdata[target];
            if (result->status == SC_STATUS_ERROR && compiles_with_a_switch(all, i, target))
                sc_result_decline(
                    result, "it compiles only with one of its switches set; list the sets that ship in `variants`");
        }
    }
}

bool sc_compile_plan(ScSweep *sweep, const ScPlan *plan, bool listings, GError **error)
{
    g_autoptr(GPtrArray) jobs = sc_records_new();
    SC_EACH (const ScCompileInput, input, plan->inputs) {
        if (input->refusal)
            continue;
        ScJob *job = job_for(input);
        job->inspect = true;
        SC_EACH (const ScTarget, target, sweep->config->targets)
            g_ptr_array_add(job->cores, g_strdup(target->core));
        if (listings && input->is_listed && job->cores->len > 0)
            job->listing_core = g_strdup(job->cores->pdata[0]);
        for (guint i = job->listing_core ? 1 : 0; listings && input->is_tabled && i < job->cores->len; i++)
            g_ptr_array_add(job->table_cores, g_strdup(job->cores->pdata[i]));
        g_ptr_array_add(jobs, job);
    }
    if (!sc_engine_run(sweep->engine, jobs, error) || !add_inputs(sweep, plan, jobs, listings, error))
        return false;
    excuse_unswitched(sweep->compiled);
    SC_EACH (const ScSkipped, skipped, plan->skipped)
        g_ptr_array_add(sweep->results->skipped, sc_ref(skipped));
    sc_texts_add_all(sweep->results->notes, plan->notes);
    sc_results_sort(sweep->results);
    sc_scale_mark(sweep->results, sweep->engine->probed_factor);
    return true;
}

void sc_compile_adopt(ScSweep *sweep, ScResults *imported)
{
    SC_EACH (ScResult, result, imported->results)
        result->budget_cycles = budget_of(sweep->config, sc_config_target(sweep->config, result->core), result);
    sc_scale_mark(imported, NAN);
    sc_unref(sweep->results);
    sweep->results = sc_ref(imported);
}
