/* Whatever the reader accepts, every format must be able to show. */
#include "tests/fuzz/fuzz.h"

#include "shadercost/report.h"

#define SC_LISTED(name) #name,
static const char *const formats[] = {
#include "formats.inc"
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sc_unref(sc_unpack(&ScResult_type, data, size));
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(ScResults) results = sc_results_parse(text, "results.json", NULL);
    const ScStyle style = {.width = 120};
    for (size_t i = 0; results && i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(GString) out = g_string_new(NULL);
        sc_format_find(formats[i], NULL)->write(results, &style, out, NULL);
    }
    return 0;
}
