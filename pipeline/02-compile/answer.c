/* What a worker does with a request: one graph, and then the estimator and the analyses on it. */
#include "pipeline/02-compile/worker.h"

#include "shadercost/analysis.h"
#include "shadercost/estimate.h"

// clang-format off
SC_DEFINE_RECORD(ScWorkerRequest,
    SC_RECORD(ScWorkerRequest, source, ScSource, SC_PLAIN),
    SC_TEXTS(ScWorkerRequest, cores, SC_PLAIN),
    SC_TEXTS(ScWorkerRequest, listing_cores, SC_PLAIN),
    SC_TEXTS(ScWorkerRequest, table_cores, SC_PLAIN),
    SC_TEXTS(ScWorkerRequest, loop_cores, SC_PLAIN),
    SC_BOOL(ScWorkerRequest, is_brief, SC_PLAIN),
    SC_BOOL(ScWorkerRequest, inspect, SC_PLAIN),
    SC_BOOL(ScWorkerRequest, translate, SC_PLAIN),
    SC_REAL(ScWorkerRequest, timeout_s, SC_PLAIN));

SC_DEFINE_RECORD(ScUnrollings,
    SC_RECORDS(ScUnrollings, results, ScResult, SC_PLAIN));

SC_DEFINE_RECORD(ScWorkerReply,
    SC_RECORDS(ScWorkerReply, results, ScResult, SC_PLAIN),
    SC_RECORDS(ScWorkerReply, listings, ScListing, SC_PLAIN),
    SC_RECORDS(ScWorkerReply, tables, ScLineTable, SC_PLAIN),
    SC_RECORDS(ScWorkerReply, unrollings, ScUnrollings, SC_PLAIN),
    SC_RECORD(ScWorkerReply, translated, ScSource, SC_PLAIN),
    SC_RECORD(ScWorkerReply, inspection, ScInspection, SC_PLAIN));
// clang-format on

ScWorkerReply *sc_worker_request_refuse(const ScWorkerRequest *request, const ScResult *refusal)
{
    ScWorkerReply *reply = SC_NEW(ScWorkerReply);
    for (guint i = 0; i < request->cores->len; i++)
        g_ptr_array_add(reply->results, sc_ref(refusal));
    for (guint i = 0; i < request->listing_cores->len; i++)
        g_ptr_array_add(reply->listings, SC_NEW(ScListing));
    for (guint i = 0; i < request->table_cores->len; i++)
        g_ptr_array_add(reply->tables, SC_NEW(ScLineTable));
    for (guint i = 0; i < request->loop_cores->len; i++) {
        ScUnrollings *unrollings = SC_NEW(ScUnrollings);
        g_ptr_array_add(unrollings->results, sc_ref(refusal));
        g_ptr_array_add(reply->unrollings, unrollings);
    }
    if (request->inspect) {
        reply->inspection = SC_NEW(ScInspection);
        reply->inspection->skipped = g_strdup(refusal->reason ? refusal->reason : "glslang cannot read it");
    }
    return reply;
}

static ScResult *estimate_on(ScEstimator *estimator, const ScWorkerRequest *request, const ScResult *outcome,
                             const char *name)
{
    ScResult *result = sc_clone(outcome);
    const ScCore *core = sc_core_find(name);
    if (!core)
        sc_result_decline(result, "the estimator does not know %s", name);
    else if (request->source->api == SC_API_VULKAN && !core->has_vulkan)
        sc_result_decline(result, "%s has no Vulkan", name);
    else if (request->is_brief)
        sc_estimator_cost_briefly(estimator, core, result);
    else
        sc_estimator_cost(estimator, core, result);
    return result;
}

static ScListing *list_on(ScEstimator *estimator, const char *name)
{
    ScListing *listing = SC_NEW(ScListing);
    const ScCore *core = sc_core_find(name);
    if (core)
        sc_estimator_list(estimator, core, listing);
    if (listing->lines->len > 0)
        sc_set_text(&listing->core, name);
    return listing;
}

/* A core that only malioc knows is newer than those in the table, and only the loops' shares are taken from here. */
static ScUnrollings *unroll_on(ScEstimator *estimator, const char *name)
{
    size_t count = 0;
    const ScCore *cores = sc_cores(&count);
    ScUnrollings *unrollings = SC_NEW(ScUnrollings);
    sc_estimator_cost_unrollings(estimator, sc_core_find(name) ? sc_core_find(name) : &cores[count - 1],
                                 unrollings->results);
    return unrollings;
}

/* SPIR-V with no debug information is listed by its instructions, which are no lines for a finding or a loop. */
static void add_listings(const ScWorkerRequest *request, ScEstimator *estimator, ScWorkerReply *reply)
{
    g_autoptr(ScGraph) disassembled = request->listing_cores->len + request->table_cores->len > 0
                                          ? sc_graph_build_by_instruction(request->source)
                                          : NULL;
    g_autoptr(ScEstimator) by_instruction = disassembled ? sc_estimator_new(disassembled) : NULL;
    SC_EACH (const char, core, request->listing_cores)
        g_ptr_array_add(reply->listings, list_on(by_instruction ? by_instruction : estimator, core));
    SC_EACH (const char, core, request->table_cores) {
        g_autoptr(ScListing) listing = SC_NEW(ScListing);
        if (sc_core_find(core))
            sc_estimator_list_cycles(by_instruction ? by_instruction : estimator, sc_core_find(core), listing);
        g_ptr_array_add(reply->tables, sc_line_table_from(listing));
    }
}

static ScWorkerReply *translate(const ScSource *source)
{
    ScWorkerReply *reply = SC_NEW(ScWorkerReply);
    g_ptr_array_add(reply->results, SC_NEW(ScResult));
    reply->translated = sc_source_translate(source, reply->results->pdata[0]);
    return reply;
}

ScWorkerReply *sc_worker_request_answer(const ScWorkerRequest *request)
{
    if (request->translate)
        return translate(request->source);
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    g_autoptr(ScGraph) graph = (request->is_brief ? sc_graph_build_briefly : sc_graph_build)(request->source, outcome);
    if (!graph)
        return sc_worker_request_refuse(request, outcome);

    ScWorkerReply *reply = SC_NEW(ScWorkerReply);
    g_autoptr(ScEstimator) estimator = sc_estimator_new(graph);
    SC_EACH (const char, core, request->cores)
        g_ptr_array_add(reply->results, estimate_on(estimator, request, outcome, core));
    add_listings(request, estimator, reply);
    SC_EACH (const char, core, request->loop_cores)
        g_ptr_array_add(reply->unrollings, unroll_on(estimator, core));
    if (request->inspect) {
        reply->inspection = SC_NEW(ScInspection);
        reply->inspection->digest = g_strdup(graph->digest);
        sc_estimator_find_peaks(estimator, reply->inspection->peak_lines);
        sc_analyse(graph, request->source, reply->inspection);
        sc_estimator_weigh(estimator, reply->inspection);
    }
    return reply;
}
