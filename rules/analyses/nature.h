/* What the way that a value was made says about it: whether it is a colour or a direction, or could be anything. */
#pragma once

#include "rules/analyses/study.h"

/* In order of less and less that is known. */
typedef enum {
    SC_NATURE_FIXED,  /* a modest constant */
    SC_NATURE_UNIT,   /* of the order of 1 by construction: a texel, a unit vector, a clamped value */
    SC_NATURE_TINTED, /* one of those, scaled by inputs */
    SC_NATURE_FREE,   /* made from inputs alone: only its uses can tell a colour from a position */
    SC_NATURE_WIDE,   /* may well leave the range of a 16-bit float */
} ScNatureKind;

typedef struct {
    ScNatureKind kind;
    bool cancels; /* it can be near 0 while its error is that of numbers near 1 */
} ScNature;

/* By value id. The caller frees it. */
ScNature *sc_natures_find(const ScGraph *graph);

/* Whether a divisor keeps well away from 0, as `colour + 1.0` does. */
bool sc_is_safe_divisor(const ScNature *natures, const ScValue *divisor);
