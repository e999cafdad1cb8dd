/* The state of applying a rule set to a sweep, shared by the files of this folder and by `fix`. */
#pragma once

#include "pipeline/findings/ledger.h"
#include "shadercost/ruleset.h"
#include "shadercost/sweep.h"

/* What is worked out once for a file, however many units are made from it. */
typedef struct {
    char *path;
    GBytes *bytes;       /* NULL if it cannot be patched */
    const char *text;    /* after any byte-order mark; "" if it cannot be read as text */
    char *converted;     /* owns `text` where its line ends had to change */
    GPtrArray *lines;    /* where each line starts; built when asked */
    GPtrArray *ignores;  /* ScMark */
    guint8 *scopes;      /* for each rule, what its `paths` and `exclude` say of this file */
    GHashTable *matches; /* ScLoadedRule -> its ScMatch list; built when asked */
    ScSighting *census;  /* the ledger's record of the file, once a unit has been counted */
} ScFileView;

/* One unit's view of a problem that an analysis found. */
typedef struct {
    const ScCompiled *compiled;
    const ScLoadedRule *rule;
    const ScObservation *observation;
    ScSighting *problem; /* the ledger's */
    GPtrArray *edits;    /* ScFileEdit */
} ScProposal;

typedef struct {
    const ScSweep *sweep;
    ScRuleSet *rules;
    ScLedger *ledger;
    GHashTable *files;    /* path -> ScFileView */
    GHashTable *changes;  /* the `after` result of each ScChange -> the change */
    GPtrArray *proposals; /* ScProposal; kept only if asked for */
} ScSighter;

ScSighter *sc_sighter_new(const ScSweep *sweep, bool keeps_proposals, GError **error);
void sc_sighter_free(ScSighter *sighter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSighter, sc_sighter_free)

/* Fills the ledger from the sweep. */
bool sc_sighter_run(ScSighter *sighter, GError **error);

/* files.c */
ScFileView *sc_view(ScSighter *sighter, const char *path);
void sc_view_free(ScFileView *view);
/* The line without its end; an empty one if there is no such line. */
const char *sc_view_line(ScFileView *view, int line, size_t *length);
const GPtrArray *sc_view_matches(ScFileView *view, const ScLoadedRule *rule, GError **error);
bool sc_view_is_excluded(ScSighter *sighter, ScFileView *view, const ScLoadedRule *rule);
/* Whether the rule's `paths` and `exclude` let it speak of `path` as a part of `shader`. */
bool sc_rule_covers(ScSighter *sighter, const ScLoadedRule *rule, const char *shader, const char *path);
/* Counts the unit as a user of each of its files. */
void sc_count_unit(ScSighter *sighter, const ScUnit *unit, const ScInspection *inspection);

/* suppress.c: whether a comment silences the rule at this line or, for SC_UNKNOWN, anywhere in the file. */
bool sc_is_silenced(ScSighter *sighter, const ScLoadedRule *rule, const char *path, int line);
void sc_sight_suppressions(ScSighter *sighter, const ScCompiled *compiled);

/* sight.c: a problem told from the worst of the results for which the rule holds, or NULL if it holds for none.
 * `facts` gives what is the same for all of them. */
ScSighting *sc_judge(const ScSighter *sighter, const ScLoadedRule *rule, const GPtrArray *results, ScFacts facts);
/* Makes the sighting about one line of one shader. */
void sc_place_sighting(ScSighter *sighter, ScSighting *sighting, const char *shader, ScLocation place,
                       const char *subject);
/* Makes the sighting, but not its finding, about the line that causes the problem. */
void sc_blame_sighting(ScSighter *sighter, ScSighting *sighting, ScLocation cause);
bool sc_any_compiled(const GPtrArray *results);

/* observe.c: the analysis rules, for every unit. */
bool sc_sight_observations(ScSighter *sighter, GError **error);

/* rewrite.c */
/* The ScFileEdit list for a unit's edits, or NULL if they do not all lie in files that the rule may change. */
GPtrArray *sc_edits_locate(ScSighter *sighter, const ScLoadedRule *rule, const ScUnit *unit, const GPtrArray *edits);
char *sc_edits_digest(const GPtrArray *file_edits);
/* The ScEdit records for one file, borrowed. */
GPtrArray *sc_edits_in(const GPtrArray *file_edits, const char *path);
GPtrArray *sc_edits_paths(const GPtrArray *file_edits);
char *sc_edits_patch(ScSighter *sighter, const GPtrArray *file_edits);

/* measure.c */
/* A job that compiles the unit with these ScEdit records for each core that took it; NULL if they do not fit. */
ScJob *sc_trial_new(const ScCompiled *compiled, const GPtrArray *edits);

typedef struct {
    GPtrArray *savings; /* ScSaving; the caller's list, or NULL */
    bool is_measured;   /* on some core the figures could have shown a gain */
    bool is_hidden;     /* on some core they could not */
    bool is_assumed;    /* the estimator takes the gain for granted, so it shows none */
    bool gains;
    ScObstacle obstacle;
} ScOutcome;

/* Compares the answered trial with the unit as it is. `observation` is what the edits are meant to cure. */
void sc_trial_assess(const ScJob *trial, const ScCompiled *compiled, const ScObservation *observation,
                     const ScSweep *sweep, ScOutcome *outcome);
bool sc_is_bound_by(const ScResult *result, const char *unit);
/* The saving on the bound unit, or else the one that matters most; NULL if no unit gains. */
ScSaving *sc_saving_between(const ScResult *before, const ScResult *after, const char *expected_unit);
