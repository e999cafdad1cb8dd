#include "tests/fuzz/fuzz.h"

#include "parsers/malioc/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    sc_unref(sc_malioc_parse_report(text, "report", NULL));
    GPtrArray *cores = sc_malioc_parse_list(text);
    g_clear_pointer(&cores, g_ptr_array_unref);
    g_autoptr(ScMaliocCore) core = SC_NEW(ScMaliocCore);
    sc_malioc_parse_info(text, core);
    return 0;
}
