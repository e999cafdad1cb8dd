/* The history of nightly sweeps, in one SQLite file. `gate` gives the tolerances that steps and creep are judged by. */
#pragma once

#include "shadercost/gate.h"

/* Where a run came from, which its results do not say. Times are in microseconds since 1970. */
typedef struct {
    const char *commit; /* NULL if unknown */
    bool commit_stated; /* by a flag or by the CI system, where a checkout's HEAD is only a guess */
    int64_t date;
    bool date_stated;
    int64_t written; /* when its results file was */
} ScOrigin;

typedef struct {
    const GPtrArray *paths; /* globs of the shaders to look at; NULL or empty for all */
    const GPtrArray *cores; /* likewise */
    int64_t since;          /* leave out the nights before this time */
    bool every_step;        /* also list the steps that are within the tolerances */
} ScHistoryQuery;

/* Refuses results that are not one whole sweep. `name` is their file. */
bool sc_history_accepts(const ScResults *results, const char *name, GError **error);

/* Records the results as a night, wholly or not at all. `*added` is false if the history has that run already.
 * With `view`, it also gives what the history says about that night. */
bool sc_history_add(const char *path, const ScResults *results, const ScOrigin *origin, const ScGateSettings *gate,
                    bool *added, ScHistory **view, GError **error);

typedef enum { SC_RUN_FRESH, SC_RUN_SAVED } ScRunAge;

/* Fills results->history and writes nothing. Results that the history does not have count as its next night. */
bool sc_history_join(const char *path, ScResults *results, ScRunAge age, const ScGateSettings *gate, GError **error);

ScHistory *sc_history_show(const char *path, const ScHistoryQuery *query, const ScGateSettings *gate, GError **error);
