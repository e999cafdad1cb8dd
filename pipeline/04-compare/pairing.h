/* What the files that pair results share. */
#pragma once

#include "parsers/source/sketch.h"
#include "shadercost/compare.h"

/* pairing.c: fills results->changes with each result and its result in the base, with no verdicts yet. The shaders that
 * it finds under new names are added to the renames. */
void sc_comparison_pair(ScComparison *comparison);

/* The share of a source that makes two shaders one. */
#define SC_HALF 0.5

typedef enum { SC_BEFORE, SC_AFTER, SC_SIDE_COUNT } ScPairSide;

/* One result while it is being paired. */
typedef struct ScCandidate {
    const ScResult *result;
    double cycles;               /* one with no cost is the costliest */
    double rank;                 /* the same under the assumptions that its side of its family shares */
    struct ScCandidate *partner; /* of a new one: what it is compared with */
    bool is_taken;               /* of an old one: something is compared with it */
    bool is_settled;             /* it is paired, or needs no partner */
    bool has_moved;              /* its source went to, or came from, another name unchanged */
    guint family;                /* from sc_find_families() */
} ScCandidate;

void sc_candidates_pair(ScCandidate *before, ScCandidate *after);
bool sc_any_unsettled(const GPtrArray *candidates);

/* How much a new one's source shares with its partner's. All of it, unless their sketches say otherwise. */
ScOverlap sc_overlap_with_partner(const ScCandidate *after);

/* lineage.c: gives one `family` number to the ScCandidates of an old shader and of the shaders that it has become.
 * `renames` (new name -> old name) has those that are known, and gets those that are found. */
void sc_find_families(GPtrArray *const sides[SC_SIDE_COUNT], GHashTable *renames);

/* family.c: pairs the unsettled ones among the ScCandidates of one family on one core. */
void sc_pair_family(GPtrArray *const sides[SC_SIDE_COUNT]);

/* pairing.c: finds the families of the unsettled ScCandidates, and pairs within each. */
void sc_pair_within_families(GPtrArray *const sides[SC_SIDE_COUNT], GHashTable *renames);

/* strangers.c: the last step. Looks again for the origin of each shader that has no partner, or only its name in common
 * with its partner. */
void sc_pair_strangers(GPtrArray *const sides[SC_SIDE_COUNT], GHashTable *renames);
