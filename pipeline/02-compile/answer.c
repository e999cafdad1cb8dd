/* What a worker does with a request: one graph, and then the estimator and the analyses on it. */
#include "pipeline/02-compile/worker.h"

#include "shadercost/analysis.h"
#include "shadercost/estimate.h"

const char *const sc_topic_words[] = {"estimate",   "brief",       "listing", "table", "loops",
                                      "inspection", "translation", "report",  NULL};

// clang-format off
SC_DEFINE_RECORD(ScWorkerQuestion,
    SC_ENUM(ScWorkerQuestion, topic, sc_topic_words, SC_PLAIN),
    SC_TEXT(ScWorkerQuestion, core, SC_PLAIN));

SC_DEFINE_RECORD(ScWorkerRequest,
    SC_RECORD(ScWorkerRequest, source, ScSource, SC_PLAIN),
    SC_RECORDS(ScWorkerRequest, questions, ScWorkerQuestion, SC_PLAIN),
    SC_REAL(ScWorkerRequest, timeout_s, SC_PLAIN));

SC_DEFINE_RECORD(ScUnrollings,
    SC_RECORDS(ScUnrollings, results, ScResult, SC_PLAIN));

SC_DEFINE_RECORD(ScTranslation,
    SC_RECORD(ScTranslation, spirv, ScSource, SC_PLAIN),
    SC_RECORD(ScTranslation, refusal, ScResult, SC_PLAIN));
// clang-format on

const ScRecordType *sc_answer_type(ScTopic topic)
{
    static const ScRecordType *const types[] = {&ScResult_type,      &ScResult_type,     &ScListing_type,
                                                &ScLineTable_type,   &ScUnrollings_type, &ScInspection_type,
                                                &ScTranslation_type, &ScResult_type};
    return types[topic];
}

void sc_worker_request_add(ScWorkerRequest *request, ScTopic topic, const char *core)
{
    ScWorkerQuestion *question = SC_NEW(ScWorkerQuestion);
    question->topic = topic;
    question->core = g_strdup(core);
    g_ptr_array_add(request->questions, question);
}

void *sc_refusal_as_answer(ScTopic topic, const ScResult *refusal)
{
    if (sc_answer_type(topic) == &ScResult_type)
        return sc_ref(refusal);
    void *answer = sc_record_new(sc_answer_type(topic));
    if (topic == SC_TOPIC_LOOPS)
        g_ptr_array_add(((ScUnrollings *)answer)->results, sc_ref(refusal));
    else if (topic == SC_TOPIC_INSPECTION)
        ((ScInspection *)answer)->skipped = g_strdup(refusal->reason ? refusal->reason : "glslang cannot read it");
    return answer;
}

/* A source that has been read. */
typedef struct {
    const ScSource *source;
    const ScResult *outcome; /* with the front end's warnings */
    const ScGraph *graph;
    ScEstimator *estimator;
    ScEstimator *lister; /* another, for SPIR-V that is listed by its instructions */
} Shader;

static ScResult *estimate_on(const Shader *shader, const char *name, bool is_brief)
{
    ScResult *result = sc_clone(shader->outcome);
    const ScCore *core = sc_core_find(name);
    if (!core)
        sc_result_decline(result, "the estimator does not know %s", name);
    else if (shader->source->api == SC_API_VULKAN && !core->has_vulkan)
        sc_result_decline(result, "%s has no Vulkan", name);
    else if (is_brief)
        sc_estimator_cost_briefly(shader->estimator, core, result);
    else
        sc_estimator_cost(shader->estimator, core, result);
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

static ScLineTable *table_on(ScEstimator *estimator, const char *name)
{
    const ScCore *core = sc_core_find(name);
    return core ? sc_line_table_from(sc_estimator_line_cycles(estimator, core)) : SC_NEW(ScLineTable);
}

static ScInspection *inspect(const Shader *shader)
{
    ScInspection *inspection = SC_NEW(ScInspection);
    inspection->digest = g_strdup(shader->graph->digest);
    sc_estimator_find_peaks(shader->estimator, inspection->peak_lines);
    sc_analyse(shader->graph, shader->source, inspection);
    sc_estimator_weigh(shader->estimator, inspection);
    return inspection;
}

static void *answer(const Shader *shader, const ScWorkerQuestion *question)
{
    switch (question->topic) {
    case SC_TOPIC_LISTING:
        return list_on(shader->lister, question->core);
    case SC_TOPIC_TABLE:
        return table_on(shader->lister, question->core);
    case SC_TOPIC_LOOPS:
        return unroll_on(shader->estimator, question->core);
    case SC_TOPIC_INSPECTION:
        return inspect(shader);
    default:
        return estimate_on(shader, question->core, question->topic == SC_TOPIC_BRIEF_ESTIMATE);
    }
}

static ScTranslation *translate(const ScSource *source)
{
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    ScTranslation *translation = SC_NEW(ScTranslation);
    translation->spirv = sc_source_translate(source, outcome);
    translation->refusal = translation->spirv ? NULL : g_steal_pointer(&outcome);
    return translation;
}

static guint count_of(const ScWorkerRequest *request, ScTopic topic)
{
    guint count = 0;
    SC_EACH (const ScWorkerQuestion, question, request->questions)
        count += question->topic == topic;
    return count;
}

GPtrArray *sc_worker_request_answer(const ScWorkerRequest *request)
{
    const ScSource *source = request->source;
    GPtrArray *answers = sc_records_new();
    if (count_of(request, SC_TOPIC_TRANSLATION) > 0) {
        g_ptr_array_add(answers, translate(source));
        return answers;
    }
    const bool is_brief = count_of(request, SC_TOPIC_BRIEF_ESTIMATE) == request->questions->len;
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    g_autoptr(ScGraph) graph = is_brief ? sc_graph_build_briefly(source, outcome) : sc_graph_build(source, outcome);
    g_autoptr(ScEstimator) estimator = graph ? sc_estimator_new(graph) : NULL;

    /* SPIR-V with no debug information is listed by its instructions, which are no lines for a finding or a loop. */
    const bool lists = count_of(request, SC_TOPIC_LISTING) + count_of(request, SC_TOPIC_TABLE) > 0;
    g_autoptr(ScGraph) disassembled = graph && lists ? sc_graph_build_by_instruction(source) : NULL;
    g_autoptr(ScEstimator) by_instruction = disassembled ? sc_estimator_new(disassembled) : NULL;

    const Shader shader = {source, outcome, graph, estimator, by_instruction ? by_instruction : estimator};
    SC_EACH (const ScWorkerQuestion, question, request->questions)
        g_ptr_array_add(answers, graph ? answer(&shader, question) : sc_refusal_as_answer(question->topic, outcome));
    return answers;
}
