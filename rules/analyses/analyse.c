#include "shadercost/analysis.h"

const char *const *sc_analysis_names(void)
{
    static const char *const names[] = {
        "could-be-mediump", "needs-highp", "invariant-math", "hoistable-transform", "uniform-only",
        "stack-array",      NULL};
    return names;
}

void sc_analyse(G_GNUC_UNUSED const ScGraph *graph, G_GNUC_UNUSED const ScSource *source,
                G_GNUC_UNUSED GPtrArray *observations)
{
}
