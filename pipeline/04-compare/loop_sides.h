/* The two sides of a change, with their loops paired and brought under the same assumptions. */
#pragma once

#include "shadercost/trips.h"

/* The trips at which a run-time loop is compared: where the work around it matters, and where its body does. */
enum { SC_FEW_TRIPS = 4, SC_MANY_TRIPS = 64 };

typedef struct {
    const ScResult *result;
    ScTripModel *model;
    GHashTable *inputs; /* name -> ScLoopInput, of all its loops */
    int *partners;      /* for each loop, its index on the other side, or SC_UNKNOWN */
} ScSide;

typedef struct {
    ScSide before;
    ScSide after;
} ScSides;

ScSides sc_sides_new(const ScResult *before, const ScResult *after);
void sc_sides_clear(ScSides *sides);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScSides, sc_sides_clear)

static inline const ScLoopCount *sc_side_loop(const ScSide *side, guint index)
{
    return side->result->loops->pdata[index];
}

static inline bool sc_loops_end_alike(const ScLoopCount *a, const ScLoopCount *b)
{
    return a->fingerprint && g_strcmp0(a->fingerprint, b->fingerprint) == 0;
}

/* NULL if no loop of the side reads it. A uniform that moves into a block is still the same one. */
const ScLoopInput *sc_side_input(const ScSide *side, const char *name);

bool sc_side_has_unset_input(const ScSide *side, guint index);

/* Whether the loop has an unset input that the other side lacks. */
bool sc_side_has_own_input(const ScSide *side, guint index, const ScSide *other);

/* Gives both models the new side's assumptions, or the base's; each fills the other's gaps. Where a count has become a
 * constant, the base's loop gets that constant. */
void sc_sides_assume(const ScSides *sides, bool as_base);

/* Whether the base assumes more of some loop than the new side does, or leaves open what that assumes, or
 * an assumed count stands in front of a formula that changed. */
bool sc_sides_lower_an_assumption(const ScSides *sides);

/* Why the two cannot be compared, with the `assume` that would settle it; NULL if they can. The caller frees it. */
char *sc_sides_find_unsettled(const ScSides *sides);

/* loop_values.c: */

/* Whether some loop on both sides, or only in the base, has a count that unset inputs decide. */
bool sc_sides_need_values(const ScSides *sides);

/* Sets those inputs, on both sides, so that the base's loops run `trips` times or come to their limits. Where a loop
 * has several, all but the `free_input` are large; with SC_UNKNOWN they are small. Returns the values as text, which
 * the caller frees. */
char *sc_sides_aim(const ScSides *sides, double trips, int free_input);
