/* What an existing file is, by its name and its content. A run that is narrowed, fails early or is mistyped does not
 * come to read every input, so that is how the others are known. */
#pragma once

#include "base/text/text.h"

typedef enum {
    SC_KIND_OTHER, /* absent, empty, a report, or text that no command reads */
    SC_KIND_RESULTS,
    SC_KIND_SHARD,
    SC_KIND_BASELINE,

    /* No report is of these kinds. */
    SC_KIND_SOURCE,
    SC_KIND_YAML,
    SC_KIND_TABLE,
    SC_KIND_MALIOC_REPORT,
    SC_KIND_BINARY,
} ScContentKind;

/* Of the file that writing to `path` would replace. */
ScContentKind sc_content_kind(const char *path);

/* Such as "a baseline". */
const char *sc_content_kind_name(ScContentKind kind);

/* By any spelling or link. Neither need exist. */
bool sc_is_same_file(const char *left_path, const char *right_path);

bool sc_has_extension(const char *path, const char *const *extensions);
