/* A text that is being edited, and its difference from the original. Whatever the edits do not touch is kept byte for
 * byte: line ends, a byte-order mark, a missing last line break. */
#pragma once

#include "shadercost/observation.h"
#include "shadercost/source.h"

typedef struct ScRedraft ScRedraft;

ScRedraft *sc_redraft_new(GBytes *original);
void sc_redraft_free(ScRedraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRedraft, sc_redraft_free)

/* Applies ScEdit records, whose places count in the text as it now is. If they overlap or lie outside their lines,
 * it returns false and the draft is spoilt. */
bool sc_redraft_edit(ScRedraft *draft, const GPtrArray *edits);

/* The number that the present line had, or that the line which it came from had. */
int sc_redraft_original_line(const ScRedraft *draft, int number);

GBytes *sc_redraft_original(const ScRedraft *draft); /* borrowed */

/* With a NUL after the last byte. */
GBytes *sc_redraft_bytes(const ScRedraft *draft);

/* Appends a diff as git writes it, or nothing if nothing changed. */
void sc_redraft_diff(const ScRedraft *draft, const char *path, GString *out);

/* A copy of `source` with the ScEdit records applied, or NULL if they do not fit. */
ScSource *sc_source_edited(const ScSource *source, const GPtrArray *edits);
