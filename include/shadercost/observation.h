/* What the data-flow analyses see in one source. It depends on nothing else, so it is cached with the source.
 * Lines count from 1 in the expanded source, and columns are byte offsets from 0. */
#pragma once

#include "shadercost/record.h"

/* Replaces `length` bytes within one line. `text` may hold line breaks. */
typedef struct {
    int line;
    int column;
    int length;
    char *text;
} ScEdit;
SC_DECLARE_RECORD(ScEdit)

typedef struct {
    char *analysis; /* the name that a rule's `analysis` binds */
    int line;
    char *subject; /* tells two problems on one line apart, such as a variable's name */
    char *message;
    char *advice;
    char *unit;          /* the unit that the problem loads */
    ScFigures *figures;  /* measures of its size, which a rule's thresholds can test */
    GPtrArray *edits;    /* ScEdit: a rewrite that is safe in this source; empty if there is none */
    bool is_veto;        /* not a problem: this source needs the line as it is, whatever other includers allow */
    GPtrArray *uniforms; /* the uniforms whose precision the edits change; other stages must agree */
} ScObservation;
SC_DECLARE_RECORD(ScObservation)

typedef struct {
    char *skipped;           /* why there is no graph; NULL if there is one */
    GPtrArray *observations; /* ScObservation */
    int peak_line;           /* where the most values are live */
} ScInspection;
SC_DECLARE_RECORD(ScInspection)
