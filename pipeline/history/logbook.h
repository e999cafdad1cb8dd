/* The history in memory. A result has a point only on the nights when its state changed. */
#pragma once

#include "shadercost/history.h"

/* A status beyond ScStatus: the night's sweep did not have the result. */
#define SC_STATUS_ABSENT (-1)

/* As much of a result as the gate's verdict rests on. */
typedef struct {
    double cycles;    /* on the busiest unit; NAN if unknown */
    double total;     /* the same for the total, which is compared where a longest path is unknown */
    const char *unit; /* interned */
    int spill_bytes;
    int16_t occupancy;
    int8_t status;
    bool from_total : 1;
    bool spills : 1;
} ScState;

typedef struct {
    int night; /* an index into the logbook's nights */
    ScState state;
} ScPoint;

/* One result through time. The logbook owns the strings. */
typedef struct {
    int64_t id; /* 0 until it is stored */
    const char *shader;
    const char *permutation;
    const char *core;
    ScStage stage;
    GArray *points; /* ScPoint, by night */
} ScTrack;

typedef struct {
    int64_t id; /* 0 until it is stored */
    int64_t date;
    int64_t added;
    const char *commit;
    const char *compiler;
    const char *digest;
} ScRun;

typedef struct {
    GArray *nights;    /* ScRun, by date and then in the order that they were added */
    GPtrArray *tracks; /* ScTrack */
    GStringChunk *strings;
} ScLogbook;

/* A point that entering a night made, or made needless. */
typedef struct {
    ScTrack *track;
    ScPoint point;
    bool is_removal;
} ScEntered;

ScLogbook *sc_logbook_new(void);
void sc_logbook_free(ScLogbook *logbook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLogbook, sc_logbook_free)

/* The logbook's one copy of `text`, so equal strings are equal pointers. Takes NULL. */
const char *sc_logbook_keep(ScLogbook *logbook, const char *text);
ScTrack *sc_logbook_add_track(ScLogbook *logbook, const char *shader, const char *permutation, ScStage stage,
                              const char *core);
ScRun *sc_logbook_night(const ScLogbook *logbook, int index);
int sc_logbook_last(const ScLogbook *logbook);

/* The latest night that is not after `date`, or -1. */
int sc_logbook_night_at(const ScLogbook *logbook, int64_t date);

/* The point that is in force on `night`, or -1. */
int sc_track_find(const ScTrack *track, int night);
const ScPoint *sc_track_point(const ScTrack *track, int index);

ScState sc_state_of(const ScResult *result);

/* A run with the compiler and the digest of these results. */
ScRun sc_logbook_identify(ScLogbook *logbook, const ScResults *results);

/* Makes the results the night at `index`, and returns the ScEntered. Unless they are `whole`, a result that they lack
 * stays as it was. */
GArray *sc_logbook_enter(ScLogbook *logbook, int index, const ScRun *run, const ScResults *results, bool whole);

/* What the nights from `first` to `last` show. Steps are listed from the night `steps_from` on. */
typedef struct {
    int first;
    int last;
    int steps_from;
    const ScHistoryQuery *query;
    const ScGateSettings *gate;
} ScSpanOfNights;

ScHistory *sc_logbook_view(ScLogbook *logbook, const ScSpanOfNights *span);

/* Adds one track's steps and creep to the view. */
typedef struct ScStepFinder ScStepFinder;
ScStepFinder *sc_step_finder_new(const ScLogbook *logbook, const ScSpanOfNights *span, ScHistory *view);
void sc_step_finder_run(ScStepFinder *finder, const ScTrack *track);
void sc_step_finder_free(ScStepFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScStepFinder, sc_step_finder_free)

/* Copies a track's identity into an ScStep, ScCreep or ScTrend. */
#define SC_NAME_AFTER(record, track)                                                                                   \
    ((record)->shader = g_strdup((track)->shader), (record)->permutation = g_strdup((track)->permutation),             \
     (record)->core = g_strdup((track)->core), (record)->stage = (track)->stage)

/* Writes the view's `summary` and `moved`. */
void sc_history_summarise(ScHistory *view);
