#include "shadercost/graph.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(ScSource) source = SC_NEW(ScSource);
    source->language = SC_LANGUAGE_SPIRV;
    source->code = g_bytes_new(data, size);
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    g_autoptr(ScGraph) graph = sc_graph_build(source, outcome);
    if (graph)
        g_free(sc_graph_dump(graph));
    return 0;
}
