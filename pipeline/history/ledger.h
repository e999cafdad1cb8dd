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
    int night; /* an index into the ledger's nights */
    ScState state;
} ScPoint;

/* One result through time. The ledger owns the strings. */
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
} ScLedger;

/* A point that entering a night made, or made needless. */
typedef struct {
    ScTrack *track;
    ScPoint point;
    bool is_removal;
} ScEntered;

ScLedger *sc_ledger_new(void);
void sc_ledger_free(ScLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLedger, sc_ledger_free)

/* The ledger's one copy of `text`, so equal strings are equal pointers. Takes NULL. */
const char *sc_ledger_keep(ScLedger *ledger, const char *text);
ScTrack *sc_ledger_add_track(ScLedger *ledger, const char *shader, const char *permutation, ScStage stage,
                             const char *core);
ScRun *sc_ledger_night(const ScLedger *ledger, int index);
int sc_ledger_last(const ScLedger *ledger);

/* The latest night that is not after `date`, or -1. */
int sc_ledger_night_at(const ScLedger *ledger, int64_t date);

/* The point that is in force on `night`, or -1. */
int sc_track_find(const ScTrack *track, int night);
const ScPoint *sc_track_point(const ScTrack *track, int index);

ScState sc_state_of(const ScResult *result);

/* A run with the compiler and the digest of these results. */
ScRun sc_ledger_identify(ScLedger *ledger, const ScResults *results);

/* Makes the results the night at `index`, and returns the ScEntered. Unless they are `whole`, a result that they lack
 * stays as it was. */
GArray *sc_ledger_enter(ScLedger *ledger, int index, const ScRun *run, const ScResults *results, bool whole);

/* What the nights from `first` to `last` show. Steps are listed from the night `steps_from` on. */
typedef struct {
    int first;
    int last;
    int steps_from;
    const ScHistoryQuery *query;
    const ScGateSettings *gate;
} ScSpanOfNights;

ScHistory *sc_ledger_view(ScLedger *ledger, const ScSpanOfNights *span);

/* Adds one track's steps and creep to the view. */
typedef struct ScStepFinder ScStepFinder;
ScStepFinder *sc_step_finder_new(const ScLedger *ledger, const ScSpanOfNights *span, ScHistory *view);
void sc_step_finder_run(ScStepFinder *finder, const ScTrack *track);
void sc_step_finder_free(ScStepFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScStepFinder, sc_step_finder_free)

/* Copies a track's identity into an ScStep, ScCreep or ScTrend. */
#define SC_NAME_AFTER(record, track)                                                                                   \
    ((record)->shader = g_strdup((track)->shader), (record)->permutation = g_strdup((track)->permutation),             \
     (record)->core = g_strdup((track)->core), (record)->stage = (track)->stage)

/* Writes the view's `summary` and `moved`. */
void sc_history_summarise(ScHistory *view);
