#include "pipeline/cli/cli.h"

const GOptionEntry sc_capture_flags[] = {{0}};

bool sc_capture_flags_apply(G_GNUC_UNUSED ScConfig *config, G_GNUC_UNUSED GError **error)
{
    return true;
}
