/* The items of a long list of records, as JSON. */
#pragma once

#include "base/records/json.h"

/* Each follows a `line_break`, and there are commas between them. If a write fails, errno says why. */
void sc_json_produce_lines(const GPtrArray *records, const char *line_break, FILE *stream);
