/* What a change did to each shader, and the gate's settings. */
#pragma once

#include "shadercost/listing.h"
#include "shadercost/result.h"

typedef enum {
    SC_VERDICT_UNCHANGED,
    SC_VERDICT_REGRESSED,
    SC_VERDICT_IMPROVED,
    SC_VERDICT_ADDED,
    SC_VERDICT_REMOVED,
    SC_VERDICT_INCOMPARABLE,
} ScVerdict;
extern const char *const sc_verdict_words[];

typedef struct {
    char *shader;
    char *permutation;
    char *core;
    ScVerdict verdict;
    GPtrArray *reasons; /* sentences that explain the verdict */
    char *renamed_from;
    char *accepted;   /* the reason given for accepting a regression, which then does not fail */
    ScResult *before; /* NULL if added */
    ScResult *after;  /* NULL if removed */
    double frame_ms;  /* the change in milliseconds a frame */
    GPtrArray *lines; /* ScLineCost: the changed lines that cost the most */
} ScChange;
SC_DECLARE_RECORD(ScChange)

/* The comparison as a whole. In its results, `findings` holds only the new ones. */
typedef struct {
    char *base;         /* what was compared with */
    GPtrArray *notices; /* what a reviewer must know, such as an edit to the gate's own settings */
} ScCheck;
SC_DECLARE_RECORD(ScCheck)
