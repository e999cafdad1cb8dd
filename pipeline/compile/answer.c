/* What a worker does with a request: one graph, and then the estimator and the analyses on it. */
#include "pipeline/compile/worker.h"

#include "shadercost/analysis.h"
#include "shadercost/estimate.h"

// clang-format off
SC_DEFINE_RECORD(ScRequest,
    SC_RECORD(ScRequest, source, ScSource, SC_PLAIN),
    SC_TEXTS(ScRequest, cores, SC_PLAIN),
    SC_TEXTS(ScRequest, listing_cores, SC_PLAIN),
    SC_BOOL(ScRequest, inspect, SC_PLAIN),
    SC_REAL(ScRequest, timeout_s, SC_PLAIN));

SC_DEFINE_RECORD(ScReply,
    SC_RECORDS(ScReply, results, ScResult, SC_PLAIN),
    SC_RECORDS(ScReply, listings, ScListing, SC_PLAIN),
    SC_RECORD(ScReply, inspection, ScInspection, SC_PLAIN));
// clang-format on

ScReply *sc_request_refuse(const ScRequest *request, const ScResult *refusal)
{
    ScReply *reply = SC_NEW(ScReply);
    for (guint i = 0; i < request->cores->len; i++)
        g_ptr_array_add(reply->results, sc_ref(refusal));
    for (guint i = 0; i < request->listing_cores->len; i++)
        g_ptr_array_add(reply->listings, SC_NEW(ScListing));
    if (request->inspect) {
        reply->inspection = SC_NEW(ScInspection);
        reply->inspection->skipped = g_strdup(refusal->reason ? refusal->reason : "glslang cannot read it");
    }
    return reply;
}

static ScResult *estimate_on(ScEstimator *estimator, const ScSource *source, const ScResult *outcome, const char *name)
{
    ScResult *result = sc_clone(outcome);
    const ScCore *core = sc_core_find(name);
    if (!core)
        sc_result_refuse(result, SC_STATUS_UNSUPPORTED, "the estimator does not know %s", name);
    else if (source->api == SC_API_VULKAN && !core->has_vulkan)
        sc_result_refuse(result, SC_STATUS_UNSUPPORTED, "%s has no Vulkan", name);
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

ScReply *sc_request_answer(const ScRequest *request)
{
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    g_autoptr(ScGraph) graph = sc_graph_build(request->source, outcome);
    if (!graph)
        return sc_request_refuse(request, outcome);

    ScReply *reply = SC_NEW(ScReply);
    g_autoptr(ScEstimator) estimator = sc_estimator_new(graph);
    SC_EACH (const char, core, request->cores)
        g_ptr_array_add(reply->results, estimate_on(estimator, request->source, outcome, core));
    SC_EACH (const char, core, request->listing_cores)
        g_ptr_array_add(reply->listings, list_on(estimator, core));
    if (request->inspect) {
        reply->inspection = SC_NEW(ScInspection);
        reply->inspection->peak_line = sc_estimator_peak_line(estimator);
        sc_analyse(graph, request->source, reply->inspection->observations);
    }
    return reply;
}
