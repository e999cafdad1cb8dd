/* What the rules found. */
#pragma once

#include "shadercost/result.h"

/* What a change saves, from compiling the changed shader with the compiler in use. */
typedef struct {
    char *shader;
    char *permutation;
    char *core;
    char *unit; /* the unit that gains */
    double before;
    double after;
    GPtrArray *bound_after;
} ScSaving;
SC_DECLARE_RECORD(ScSaving)

/* One problem, however many cores, permutations and shaders have it. */
typedef struct {
    char *rule;
    ScSeverity severity;
    char *path;
    int line; /* SC_UNKNOWN where it concerns the whole file */
    char *message;
    char *advice;
    char *snippet;     /* the text of the line */
    char *fingerprint; /* stays the same when lines move */
    char *unit;        /* the unit that the problem loads, if one */
    GPtrArray *shaders;
    GPtrArray *cores;
    GPtrArray *savings; /* ScSaving, at most one a core */
    char *patch;        /* a unified diff */
    char *moved;        /* why a capture changed its rank */
} ScFinding;
SC_DECLARE_RECORD(ScFinding)

/* What the rules saw in one permutation of one shader, before equal problems are folded into one finding. */
typedef struct {
    ScFinding *finding;
} ScSighting;
SC_DECLARE_RECORD(ScSighting)
