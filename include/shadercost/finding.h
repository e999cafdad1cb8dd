/* What the rules found. */
#pragma once

#include "shadercost/observation.h"
#include "shadercost/result.h"

/* What a change saves, from compiling the changed shader with the compiler in use. */
typedef struct {
    char *shader;
    char *permutation;
    char *core;
    char *unit; /* the unit that gains */
    double before;
    double after;
    ScFlag was_bound; /* whether that unit was the busiest */
    GPtrArray *bound_after;
    bool from_total; /* the total stood in for an unknown longest path */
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
    char *no_patch;     /* why the rewrite that was found is not offered */
    char *moved;        /* why a capture changed its rank */
    bool about_change;  /* its rule compares with the base, so it is always new */
} ScFinding;
SC_DECLARE_RECORD(ScFinding)

/* "Mali-G76 (estimate): A 7.50 -> 2.17 cycles, now bound by T". */
char *sc_saving_describe(const ScSaving *saving, bool is_estimate);

/* A fingerprint has two parts: a digest of `essence`, which must hold no line number, and one of the file's path. */
char *sc_fingerprint_new(const char *essence, const char *path);

/* The file whose path is in the fingerprint: the finding's own, or the shader's where a finding about a whole shader
 * points into an include. */
const char *sc_finding_home(const ScFinding *finding);

/* The fingerprint that the finding had when its home was called `path`. */
char *sc_finding_fingerprint_at(const ScFinding *finding, const char *path);

typedef enum {
    SC_SIGHTING_PROBLEM,
    SC_SIGHTING_VETO,        /* some shader needs these declarations as they are */
    SC_SIGHTING_SUPPRESSION, /* an ignore comment, with the finding to give if no shader needs it */
    SC_SIGHTING_NEEDED,      /* an ignore comment that silenced something, or might have */
    SC_SIGHTING_FILE,        /* a file, with the `units` and `stages` made from it and the uniforms in it */
} ScSightingKind;

/* Why a rewrite is not offered. Of two, the later one is told. */
typedef enum {
    SC_OBSTACLE_NONE,
    SC_OBSTACLE_DIFFERS,
    SC_OBSTACLE_INCLUDER,
    SC_OBSTACLE_UNIFORM,
    SC_OBSTACLE_ASSUMED,
    SC_OBSTACLE_UNWRITABLE,
    SC_OBSTACLE_COSTS_MORE,
    SC_OBSTACLE_BREAKS,
} ScObstacle;
const char *sc_obstacle_text(ScObstacle obstacle);

/* An edit whose line counts in an author's file. */
typedef struct {
    char *path;
    ScEdit *edit;
} ScFileEdit;
SC_DECLARE_RECORD(ScFileEdit)

/* Orders by place, then by content. */
int sc_file_edit_compare(const ScFileEdit *a, const ScFileEdit *b);

/* What the rules saw in some shaders, before it is known what all the others allow. The first five members identify
 * it. Two sightings of one thing merge to the same record in either order, so shards can be folded in any order. */
typedef struct {
    ScSightingKind kind;
    char *rule;
    char *path;
    int line;
    char *subject;

    ScFinding *finding; /* as told by the most severe and then the heaviest case; its fingerprint holds the essence */
    double weight;
    bool is_on_bound;
    bool gains_nothing; /* on every core, in every shader that has it */
    int units;          /* how many have it */
    int stages;         /* a bit for each ScStage */

    bool is_opaque;    /* the analyses could not read some unit that is made from the file */
    char *cause;       /* the text of `line`, if that is only the cause of what the finding points at */
    bool is_scattered; /* shaders point at different lines, so the finding moves to the cause */

    ScObstacle obstacle;
    char *rewrite;    /* a digest of the edits; NULL if there are none */
    GPtrArray *edits; /* ScFileEdit: those of every unit */
    GPtrArray *names; /* sorted: a file's uniforms, or a veto's declarations as "LINE NAME" */
} ScSighting;
SC_DECLARE_RECORD(ScSighting)

/* Sorts a list of owned strings and drops the repeats. */
void sc_texts_make_set(GPtrArray *texts);
