#include "shadercost/sweep.h"

bool sc_join_load(G_GNUC_UNUSED const ScConfig *config, G_GNUC_UNUSED ScResults *results, G_GNUC_UNUSED GError **error)
{
    return true;
}

void sc_join_apply(G_GNUC_UNUSED ScResults *results)
{
}
