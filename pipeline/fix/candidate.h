/* One rewrite on its way to being shown safe in every unit that it touches. */
#pragma once

#include "pipeline/findings/sighter.h"

typedef struct {
    const ScSighting *problem;
    GPtrArray *proposals;      /* ScProposal, borrowed */
    GPtrArray *edits;          /* ScFileEdit */
    GPtrArray *affected;       /* ScCompiled, borrowed: every unit that is made from an edited file */
    GPtrArray *trials;         /* ScJob, one for each of them */
    GPtrArray *probes;         /* ScJob that must still compile */
    GHashTable *edits_by_unit; /* ScCompiled -> the edits that it proposed */
    ScObstacle obstacle;
} ScCandidate;

ScCandidate *sc_candidate_new(const ScSighting *problem);
void sc_candidate_free(ScCandidate *candidate);

/* The problem as this candidate's shaders have it. */
ScFinding *sc_candidate_finding(const ScCandidate *candidate);

/* Settles the edits and the affected units. `users` maps a path to its ScCompiled list. False if no edit is left,
 * perhaps with an obstacle. */
bool sc_candidate_gather(ScCandidate *candidate, ScSighter *sighter, GHashTable *users);

/* Adds the ScJob records that the verdict needs. */
void sc_candidate_prepare(ScCandidate *candidate, GPtrArray *jobs);

/* Whether the answered jobs show it to be safe and worth making. */
bool sc_candidate_passes(ScCandidate *candidate, const ScSighter *sighter);

/* unused.c: whether the line lies in a function that nothing in this comment-free text calls, however indirectly. */
bool sc_line_is_never_run(const char *code, int line, const char *entry_point);
