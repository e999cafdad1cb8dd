#include "shadercost/gate.h"

#include "base/files/files.h"
#include "shadercost/cores.h"
#include "shadercost/target.h"

#define DEFAULT_TOLERANCE_PERCENT 5.0
#define DEFAULT_TOLERANCE_CYCLES 0.05

// clang-format off
SC_DEFINE_RECORD(ScGateOverride,
    SC_TEXTS(ScGateOverride, paths, SC_PLAIN),
    SC_TEXTS(ScGateOverride, cores, SC_PLAIN),
    SC_REAL(ScGateOverride, tolerance_percent, SC_PLAIN),
    SC_REAL(ScGateOverride, tolerance_cycles, SC_PLAIN),
    SC_REAL(ScGateOverride, budget_cycles, SC_POSITIVE));

SC_DEFINE_RECORD(ScGateSettings,
    SC_REAL(ScGateSettings, tolerance_percent, SC_PLAIN),
    SC_REAL(ScGateSettings, tolerance_cycles, SC_PLAIN),
    SC_REAL(ScGateSettings, budget_cycles, SC_POSITIVE),
    SC_ENUM(ScGateSettings, fail_on, sc_fail_on_words, SC_PLAIN),
    SC_RECORDS(ScGateSettings, overrides, ScGateOverride, SC_PLAIN));
// clang-format on

static bool is_core(const char *name, const GPtrArray *targets)
{
    SC_EACH (const ScTarget, target, targets) {
        if (sc_names_equal(target->core, name))
            return true;
    }
    return sc_core_find(name) != NULL;
}

bool sc_gate_settings_check(const ScGateSettings *gate, const GPtrArray *targets, GError **error)
{
    SC_EACH (const ScGateOverride, override, gate->overrides) {
        if (isnan(override->tolerance_percent) && isnan(override->tolerance_cycles) && isnan(override->budget_cycles))
            return sc_fail(error, "%s: this sets nothing; add tolerance_percent, tolerance_cycles or budget_cycles",
                           sc_place(override, NULL));
        SC_EACH (const char, core, override->cores) {
            if (!is_core(core, targets))
                return sc_fail(error, "%s: unknown core \"%s\"; `shadercost cores` lists them",
                               sc_place(override, "cores"), core);
        }
        if (!sc_globs_check(override->paths, sc_place(override, "paths"), error))
            return false;
        SC_EACH (char, glob, override->paths)
            g_strdelimit(glob, "\\", '/');
    }
    return true;
}

static bool applies(const ScGateOverride *override, const ScResult *result)
{
    bool on_core = override->cores->len == 0;
    SC_EACH (const char, core, override->cores)
        on_core |= result->core && sc_names_equal(core, result->core);
    return on_core && (override->paths->len == 0 || sc_globs_match(override->paths, result->shader));
}

static void set_limits(ScGateLimits *limits, double percent, double cycles, double budget)
{
    if (!isnan(percent))
        limits->tolerance_percent = percent;
    if (!isnan(cycles))
        limits->tolerance_cycles = cycles;
    if (!isnan(budget))
        limits->budget_cycles = budget;
}

ScGateLimits sc_gate_limits(const ScGateSettings *gate, const ScResult *result)
{
    ScGateLimits limits = {DEFAULT_TOLERANCE_PERCENT, DEFAULT_TOLERANCE_CYCLES, NAN};
    if (!gate)
        return limits;
    set_limits(&limits, gate->tolerance_percent, gate->tolerance_cycles, gate->budget_cycles);
    SC_EACH (const ScGateOverride, override, gate->overrides) {
        if (applies(override, result))
            set_limits(&limits, override->tolerance_percent, override->tolerance_cycles, override->budget_cycles);
    }
    return limits;
}

double sc_gate_budget(const ScGateSettings *gate, const ScResult *result)
{
    return sc_gate_limits(gate, result).budget_cycles;
}

ScExit sc_check_exit(const ScResults *results)
{
    ScExit status = SC_EXIT_PASSED;
    SC_EACH (const ScChange, change, results->changes) {
        if (sc_change_fails(change) && change->blocks)
            return SC_EXIT_TOOL_FAILED;
        if (sc_change_fails(change))
            status = SC_EXIT_SHADERS_FAILED;
    }
    return status;
}

static void append_count(GString *text, size_t count, const char *what, const char *ending)
{
    if (count > 0)
        g_string_append_printf(text, "%s%zu %s%s", text->len ? ", " : "", count, what, ending);
}

char *sc_check_headline(const ScResults *results)
{
    g_autoptr(GPtrArray) checked = g_ptr_array_new();
    size_t stale = 0, broken = 0;
    SC_EACH (ScChange, change, results->changes) {
        /* Every headline goes on to count those that did not compile. */
        if (change->after && change->after->status == SC_STATUS_ERROR && !change->accepted)
            broken++;
        else if (!change->after || !change->after->out_of_scope || sc_change_fails(change) || change->accepted)
            g_ptr_array_add(checked, change);
        stale += change->stale && !change->blocks;
    }
    const size_t unchecked = results->changes->len - checked->len - broken;
    const bool has_changes = checked->len > 0 || (unchecked + broken == 0 && !results->incomplete);
    g_autofree char *changes = has_changes ? sc_changes_headline(checked) : NULL;
    GString *text = g_string_new(changes);
    append_count(text, unchecked, "not checked", "");
    append_count(text, stale, "out of date in the baseline", "");
    size_t listed = 0;
    SC_EACH (const ScFinding, finding, results->findings)
        listed += sc_finding_is_listed(finding, results->fail_on);
    append_count(text, listed, "new finding", sc_plural(listed));
    return g_string_free(text->len + broken > 0 ? text : g_string_assign(text, "nothing was compared"), FALSE);
}
