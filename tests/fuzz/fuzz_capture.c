#include "tests/fuzz/fuzz.h"

#include "shadercost/exports.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const cores[] = {"Mali-T880", "Mali-G76", "Mali-G2"};
    FILE *stream = size > 0 ? fmemopen((void *)data, size, "rb") : NULL;
    if (!stream)
        return 0;
    g_autoptr(ScTarget) target = SC_NEW(ScTarget);
    target->core = g_strdup(cores[size % G_N_ELEMENTS(cores)]);
    g_autoptr(GError) error = NULL;
    sc_unref(sc_capture_parse((ScExport){stream, "capture"}, target, NULL, &error));
    (void)fclose(stream);
    return 0;
}
