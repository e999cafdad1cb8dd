/* Corrects the lines that naga states. */
#pragma once

#include "parsers/shader/debug_lines.h"

/* Whether naga wrote the module, which is in this machine's byte order. */
bool sc_is_from_naga(GBytes *module);

/* `places` has an ScDebugPlace for each whole instruction of the module, and `texts` a GString for each file. */
void sc_naga_lines_mend(GBytes *module, const GPtrArray *texts, GArray *places);
