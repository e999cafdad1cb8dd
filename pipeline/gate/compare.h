/* The steps that every kind of comparison shares. */
#pragma once

#include "pipeline/gate/revision.h"
#include "shadercost/check.h"

typedef struct {
    ScResults *results; /* the new side, which gets the check and the changes */
    const ScResults *base;
    const ScGateSettings *gate;
    GHashTable *renames; /* new name -> old name, of shaders and includes */
} ScComparison;

/* Borrows its arguments, and gives `results` an empty check. `base` may be set later. */
ScComparison *sc_comparison_new(ScResults *results, const ScResults *base, const ScGateSettings *gate,
                                const char *label);
void sc_comparison_free(ScComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScComparison, sc_comparison_free)

/* Adds a sentence to `notices`, unless it is there. */
void sc_notice(GPtrArray *notices, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "a, b, c and 4 more". */
char *sc_name_some(const GPtrArray *names);

/* The shaders of `results` that `other` lacks (pairing.c). */
GHashTable *sc_shaders_missing_from(const ScResults *results, const ScResults *other);

/* Fills results->changes with each result and its old self, with no verdicts yet (pairing.c). Shaders that have the
 * same input, or the same file name in another folder, are added to the renames. */
void sc_comparison_pair(ScComparison *comparison);

/* Pairs and judges. `cores` are those that the new side was run for. */
void sc_comparison_judge(ScComparison *comparison, const GPtrArray *cores);

/* Moves the findings that `old` (ScFinding) has too into the check, and returns how many of `old` are gone. */
int sc_comparison_sift_findings(ScComparison *comparison, const GPtrArray *old);

/* Applies the Shadercost-Accept trailers in commit messages, and advises on one if a change still fails (accept.c). */
void sc_accept_trailers(ScResults *results, const char *messages);

/* Names the changed lines that cost the most, in the changes that rose (lines.c). */
bool sc_comparison_blame_lines(ScComparison *comparison, const ScCheckRequest *request, const ScRevision *revision,
                               GError **error);

/* The steps of the new side's sweep that follow compiling, with the verdicts before the rules, which may read them. */
bool sc_comparison_finish(ScComparison *comparison, ScSweep *sweep, GError **error);
