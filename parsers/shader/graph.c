#include "shadercost/graph.h"

ScGraph *sc_graph_build(G_GNUC_UNUSED const ScSource *source, ScResult *outcome)
{
    sc_result_refuse(outcome, SC_STATUS_UNSUPPORTED, "this build has no GLSL front end");
    return NULL;
}

void sc_graph_free(ScGraph *graph)
{
    g_free(graph);
}
