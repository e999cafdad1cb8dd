#include "shadercost/estimate.h"

ScEstimator *sc_estimator_new(G_GNUC_UNUSED const ScGraph *graph)
{
    return NULL;
}

void sc_estimator_free(ScEstimator *estimator)
{
    g_free(estimator);
}

void sc_estimator_cost(G_GNUC_UNUSED ScEstimator *estimator, G_GNUC_UNUSED const ScCore *core, ScResult *result)
{
    sc_result_refuse(result, SC_STATUS_UNSUPPORTED, "this build has no estimator");
}

void sc_estimator_list(G_GNUC_UNUSED ScEstimator *estimator, G_GNUC_UNUSED const ScCore *core,
                       G_GNUC_UNUSED ScListing *listing)
{
}

int sc_estimator_peak_line(G_GNUC_UNUSED ScEstimator *estimator)
{
    return SC_UNKNOWN;
}
