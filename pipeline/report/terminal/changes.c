#include "pipeline/report/terminal/terminal.h"

void sc_terminal_changes(G_GNUC_UNUSED const ScResults *results, G_GNUC_UNUSED const ScStyle *style,
                         G_GNUC_UNUSED GString *out)
{
}
