#include "tests/fuzz/fuzz.h"

#include "shadercost/config.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    sc_unref(sc_config_parse(bytes, "shadercost.yml", NULL));
    return 0;
}
