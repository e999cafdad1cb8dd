/* A text that is being edited, and its difference from the original. Whatever the edits do not touch is kept byte for
 * byte: line ends, a byte-order mark, a missing last line break. */
#pragma once

#include "shadercost/observation.h"
#include "shadercost/source.h"

typedef struct ScDraft ScDraft;

ScDraft *sc_draft_new(GBytes *original);
void sc_draft_free(ScDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScDraft, sc_draft_free)

/* Applies ScEdit records, whose places count in the text as it now is. If they overlap or lie outside their lines,
 * it returns false and the draft is spoilt. */
bool sc_draft_edit(ScDraft *draft, const GPtrArray *edits);

/* The number that the present line had, or that the line which it came from had. */
int sc_draft_original_line(const ScDraft *draft, int number);

GBytes *sc_draft_original(const ScDraft *draft); /* borrowed */

/* With a NUL after the last byte. */
GBytes *sc_draft_bytes(const ScDraft *draft);

/* Appends a diff as git writes it, or nothing if nothing changed. */
void sc_draft_diff(const ScDraft *draft, const char *path, GString *out);

/* A copy of `source` with the ScEdit records applied, or NULL if they do not fit. */
ScSource *sc_source_edited(const ScSource *source, const GPtrArray *edits);
