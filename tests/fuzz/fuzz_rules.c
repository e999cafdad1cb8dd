/* A rule file: its keys, expressions, messages and patterns. What loads must also evaluate. */
#include "tests/fuzz/fuzz.h"

#include "shadercost/ruleset.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    ScRuleFile *file = sc_rule_file_parse(bytes, "fuzz.yml", NULL);
    if (!file)
        return 0;
    g_autoptr(GPtrArray) files = sc_records_new();
    g_ptr_array_add(files, file);
    g_autoptr(ScRuleSet) set = sc_ruleset_new(files, NULL);
    g_autoptr(ScResult) result = SC_NEW(ScResult);
    g_autoptr(ScVariant) variant = SC_NEW(ScVariant);
    variant->work_registers = 40;
    const ScFacts facts = {.result = result, .variant = variant};
    for (guint i = 0; set && i < set->rules->len; i++) {
        if (sc_rule_holds(set->rules->pdata[i], &facts))
            sc_unref(sc_rule_finding(set->rules->pdata[i], &facts));
    }
    return 0;
}
