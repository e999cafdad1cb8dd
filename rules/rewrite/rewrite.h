/* The source changes behind `fix`. Each adds ScEdit records to `edits`, or nothing where it cannot show them safe. */
#pragma once

#include "rules/rewrite/syntax.h"

/* Makes the statement that declares `name` mediump. The caller has checked every name in that statement. */
bool sc_rewrite_lower(const ScSyntax *syntax, const ScName *name, GPtrArray *edits);

/* Moves the invariant work on `line` in front of the loop on `loop_line`. A new variable gets `precision`, which may
 * be "". Returns the text of the work, which the caller frees, or NULL. */
char *sc_rewrite_hoist_invariant(const ScSyntax *syntax, int loop_line, int line, const char *precision,
                                 GPtrArray *edits);

/* Takes the invariant factor on `line` out of the terms of a sum in the loop on `loop_line`, and applies it to the
 * sum. Returns the text of the factor, which the caller frees, or NULL. */
char *sc_rewrite_hoist_transform(const ScSyntax *syntax, int loop_line, int line, GPtrArray *edits);
