/* A user's extension of the table of counters, applied to a small capture. */
#include "tests/fuzz/fuzz.h"

#include "shadercost/exports.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char capture[] = "Index (s),Busy cycles,Mali GPU Cycles:Fragment queue active\n0.000,10,5\n0.001,8,8\n";
    g_autofree char *text = g_strndup(size > 0 ? (const char *)data : "", size);
    g_autoptr(GError) error = NULL;
    ScCounterFile *file = sc_counter_file_parse(text, "counters", &error);
    if (!file)
        return 0;
    g_autoptr(GPtrArray) files = sc_records_new();
    g_ptr_array_add(files, file);
    g_autoptr(ScTarget) target = SC_NEW(ScTarget);
    target->core = g_strdup("Mali-G76");
    FILE *stream = fmemopen(capture, strlen(capture), "rb");
    sc_unref(sc_capture_parse((ScExport){stream, "capture"}, target, files, &error));
    (void)fclose(stream);
    return 0;
}
