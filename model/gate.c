#include "shadercost/gate.h"

// clang-format off
SC_DEFINE_RECORD(ScGateSettings,
    SC_REAL(ScGateSettings, tolerance_percent, SC_PLAIN),
    SC_REAL(ScGateSettings, tolerance_cycles, SC_PLAIN),
    SC_ENUM(ScGateSettings, fail_on, sc_fail_on_words, SC_PLAIN));
// clang-format on

double sc_gate_budget(G_GNUC_UNUSED const ScGateSettings *gate, G_GNUC_UNUSED const ScResult *result)
{
    return NAN;
}

ScExit sc_check_exit(G_GNUC_UNUSED const ScResults *results)
{
    return SC_EXIT_TOOL_FAILED;
}
