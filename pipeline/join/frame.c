/* Matches a workload's rows with shaders. */
#include "shadercost/join.h"

const ScCapture *sc_join_pressure(const ScResults *results, const char *core, const char *unit)
{
    SC_EACH (const ScCapture, capture, results->captures) {
        if (g_strcmp0(capture->core, core) == 0 && sc_texts_has(capture->pressure, unit))
            return capture;
    }
    return NULL;
}

ScFrame *sc_frame_new(G_GNUC_UNUSED const ScResults *results)
{
    return NULL;
}
void sc_frame_free(G_GNUC_UNUSED ScFrame *frame)
{
}
double sc_frame_invocations(G_GNUC_UNUSED const ScFrame *frame, G_GNUC_UNUSED const ScResult *result)
{
    return NAN;
}
double sc_frame_ms(G_GNUC_UNUSED const ScFrame *frame, G_GNUC_UNUSED const ScResult *result)
{
    return NAN;
}
