#include "shadercost/sweep.h"

bool sc_findings_sight(G_GNUC_UNUSED ScSweep *sweep, G_GNUC_UNUSED GError **error)
{
    return true;
}

void sc_findings_fold(G_GNUC_UNUSED ScResults *results, G_GNUC_UNUSED const GPtrArray *sightings)
{
}
