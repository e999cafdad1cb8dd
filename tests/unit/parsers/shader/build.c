#include "tests/unit/parsers/shader/build.h"

#include "tests/unit/check.h"
#include "tests/unit/parsers/shader/verify.h"

char *outcome_of(const ScSource *source)
{
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    g_autoptr(ScGraph) graph = sc_graph_build(source, outcome);
    CHECK((graph != NULL) == (outcome->status == SC_STATUS_OK));
    CHECK(!graph || !graph_fault(graph));
    GString *text = g_string_new(sc_status_words[outcome->status]);
    if (outcome->reason)
        g_string_append_printf(text, "; %s", outcome->reason);
    SC_EACH (const ScMessage, message, outcome->messages)
        g_string_append_printf(text, "; %d: %s", message->line, message->text);
    SC_EACH (const char, adjustment, outcome->adjustments)
        g_string_append_printf(text, "; %s", adjustment);
    return g_string_free(text, false);
}

ScGraph *graph_of_source(const ScSource *source)
{
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    ScGraph *graph = sc_graph_build(source, outcome);
    g_autofree char *fault = graph ? g_strdup(graph_fault(graph)) : outcome_of(source);
    test_check(!fault, __FILE__, __LINE__, "%s", fault ? fault : "");
    return graph;
}

ScGraph *graph_of(const char *text, ScStage stage, ScApi api)
{
    g_autoptr(ScSource) source = sc_source_from_text(text, stage, api);
    return graph_of_source(source);
}

const ScValue *graph_value(const ScGraph *graph, ScOp op, const char *name)
{
    const ScValue *found = NULL;
    SC_EACH (const ScValue, value, graph->values) {
        if (value->op == op && (!name || (value->variable && g_str_equal(value->variable->name, name))))
            found = value;
    }
    return found;
}

const ScVariable *graph_variable(const ScGraph *graph, const char *name)
{
    SC_EACH (const ScVariable, variable, graph->variables) {
        if (g_str_equal(variable->name, name))
            return variable;
    }
    return NULL;
}
