#include "shadercost/target.h"

// clang-format off
SC_DEFINE_RECORD(ScTarget,
    SC_TEXT(ScTarget, core, SC_REQUIRED),
    SC_INT(ScTarget, shader_cores, SC_POSITIVE),
    SC_REAL(ScTarget, clock_mhz, SC_POSITIVE),
    SC_TEXT(ScTarget, resolution, SC_PLAIN),
    SC_REAL(ScTarget, fps, SC_POSITIVE),
    SC_TEXT(ScTarget, capture, SC_PLAIN),
    SC_TEXT(ScTarget, workload, SC_PLAIN));
// clang-format on

static double pixels_of(const char *resolution)
{
    char *end = NULL;
    const double width = (double)g_ascii_strtoull(resolution, &end, 10);
    end += strspn(end, " ");
    if (g_ascii_tolower(*end) != 'x')
        return NAN;
    const double height = (double)g_ascii_strtoull(end + 1, &end, 10);
    return *end == '\0' && width * height > 0 ? width * height : NAN;
}

bool sc_target_check(const ScTarget *target, GError **error)
{
    if (target->resolution && isnan(pixels_of(target->resolution)))
        return sc_fail(error, "%s: \"%s\" is no resolution; write it as 1920x1080", sc_place(target, "resolution"),
                       target->resolution);
    return true;
}

/* The rule of Arm's best practices guide: 80% of the cycles, shared among 2.5 layers of overdraw. */
double sc_target_fragment_budget(const ScTarget *target)
{
    if (target->shader_cores == SC_UNKNOWN || !target->resolution)
        return NAN;
    return 0.8 * target->shader_cores * target->clock_mhz * 1e6 / (pixels_of(target->resolution) * target->fps * 2.5);
}
