/* The scripts that a preset brings for its `prepare` command, and the tools that they run. */
#pragma once

#include "base/platform/process.h"
#include "pipeline/01-discover/finder.h"

/* Whether the set's command is the one that runs its preset's scripts. */
bool sc_finder_runs_scripts(const ScFinder *finder);

/* Sets the finder's `tools`, or else its `missing_tools`. */
void sc_scripts_find_tools(ScFinder *finder);

/* Writes the scripts into a temporary folder, and makes `{scripts}` in a word of a command mean that place. */
bool sc_scripts_write(const ScPreset *preset, const char *scratch, GError **error);
void sc_scripts_fill(GString *word, const char *scratch);

/* What a script means by an exit status other than 0. */
ScStatus sc_scripts_status(int exit_status);
