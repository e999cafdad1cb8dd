/* The input is a workload, its map and its event list, with form feeds between them. */
#include "tests/fuzz/fuzz.h"

#include "shadercost/exports.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ScExport files[] = {{NULL, "workload"}, {NULL, "map"}, {NULL, "events"}};
    for (size_t i = 0, at = 0; i < G_N_ELEMENTS(files) && at < size; i++) {
        const uint8_t *end = memchr(data + at, '\f', size - at);
        const size_t length = end ? (size_t)(end - data) - at : size - at;
        files[i].stream = length > 0 ? fmemopen((void *)(data + at), length, "rb") : NULL;
        at += length + 1;
    }
    g_autoptr(GError) error = NULL;
    if (files[0].stream)
        sc_unref(sc_workload_parse(files[0], files[2], files[1], &error));
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        if (files[i].stream)
            (void)fclose(files[i].stream);
    }
    return 0;
}
