/* Gives the results the texts that their line costs refer to, so that a report needs no other file. */
#pragma once

#include "shadercost/stages.h"

/* Each file that one of the plan's inputs has lines of, if it can be read. */
void sc_add_source_files(const ScSweep *sweep, const ScPlan *plan);

/* What the compiler was given, for lines that no file has. */
void sc_add_generated_source(const ScSweep *sweep, const ScCompileInput *input, const char *name);
