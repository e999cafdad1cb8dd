/* What a device did, and how often each shader ran. */
#pragma once

#include "shadercost/record.h"

/* A stretch of a capture in which the shader cores did less than the GPU's activity suggests. */
typedef struct {
    char *kind;
    double from_s;
    double to_s;
} ScDip;
SC_DECLARE_RECORD(ScDip)

/* One metric over time, in bins of equal length that cover the capture. */
typedef struct {
    char *name;
    GArray *values; /* double */
} ScSeries;
SC_DECLARE_RECORD(ScSeries)

typedef struct {
    char *path;
    char *core;
    double start_s;
    double duration_s;
    ScFigures *metrics;
    GPtrArray *assumptions;
    GPtrArray *timeline; /* ScSeries */
    GPtrArray *dips;     /* ScDip */
} ScCapture;
SC_DECLARE_RECORD(ScCapture)

typedef struct {
    char *path;
    char *core;
} ScWorkload;
SC_DECLARE_RECORD(ScWorkload)
