#pragma once

#include "pipeline/cli/cli.h"

/* Makes sc_cli_config() treat `path` as --capture, and keep only the target that it belongs to. Borrows `path`. */
void sc_capture_flags_take(const char *path);
