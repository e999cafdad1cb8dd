/* What the rules found in some shaders, before it is known what all the others allow. Two records of one thing merge to
 * the same record in either order, so shards can be merged in any order. */
#pragma once

#include "shadercost/finding.h"
#include "shadercost/observation.h"

/* Why a rewrite is not offered. Where several apply, the last in this list is given. */
typedef enum {
    SC_OBSTACLE_NONE,
    SC_OBSTACLE_DIFFERS,
    SC_OBSTACLE_INCLUDER,
    SC_OBSTACLE_LINK,
    SC_OBSTACLE_UNANALYSED,
    SC_OBSTACLE_ADDS_UP,
    SC_OBSTACLE_UNPROVED,
    SC_OBSTACLE_OFF_BOUND,
    SC_OBSTACLE_ASSUMED,
    SC_OBSTACLE_UNWRITABLE,
    SC_OBSTACLE_COSTS_MORE,
    SC_OBSTACLE_BREAKS,
    SC_OBSTACLE_COMPILER_FAILED,
} ScObstacle;
extern const char *const sc_obstacle_words[];

/* `detail` is the same in words that name the cause, or NULL. */
const char *sc_obstacle_text(ScObstacle obstacle, const char *detail);

/* Keeps the weightier of two obstacles in `*obstacle`, with a copy of its words in `*detail`. The order in which they
 * come makes no difference. */
void sc_obstacle_merge(ScObstacle *obstacle, char **detail, ScObstacle other, const char *other_detail);

/* An edit whose line counts in an author's file. */
typedef struct {
    char *path; /* with links resolved, so that a file has one name */
    ScEdit *edit;
    GPtrArray *companions; /* ScFileEdit: the same for the other stage, to be made only if this is */
} ScFileEdit;
SC_DECLARE_RECORD(ScFileEdit)

/* Orders by place, then by content. */
int sc_file_edit_compare(const ScFileEdit *a, const ScFileEdit *b);

/* The rewrites that the compiler inputs with one finding propose for it. */
typedef struct {
    GPtrArray *edits; /* ScFileEdit: those of every input */
    char *digest;     /* of one input's edits, to tell whether all propose the same; NULL if there are none */
    int inputs;       /* how many have the finding */
    ScObstacle obstacle;
    char *detail; /* of the obstacle */
    bool pays;    /* in some input it lowers a bound unit, or the registers across a step */
    bool is_part; /* as in ScObservation */
} ScPatchDraft;
SC_DECLARE_RECORD(ScPatchDraft)

/* One finding. The first four members identify it. */
typedef struct {
    char *rule;
    char *path;
    int line;
    char *subject;

    ScFinding *finding;    /* worded for the most severe case, and among those the costliest */
    char *fingerprint_key; /* the part of its fingerprint that comes from the code */
    double cycles;         /* at stake: what it would save or, for a rule about figures, the shader's cost */
    bool is_on_bound;      /* it loads a shader's busiest unit */
    bool gains_nothing;    /* on every core, in every shader that has it */
    bool lowers_precision; /* of the variable `subject` */
    char *cause;           /* the text of `line`, if that is only the cause of what the finding points at */
    bool is_scattered;     /* shaders point at different lines, so the finding moves to the cause */
    ScPatchDraft *patch;   /* NULL unless a data-flow analysis found it */
} ScFindingDraft;
SC_DECLARE_RECORD(ScFindingDraft)

/* An ignore comment. The first three members identify it. */
typedef struct {
    char *rule;
    char *path;
    int line;
    bool is_used;        /* it silenced something, or might have */
    GPtrArray *findings; /* ScFindingDraft, by rule: what to report if it is not */
} ScSuppression;
SC_DECLARE_RECORD(ScSuppression)

/* What depends on one file, and so limits the edits to it. */
typedef struct {
    char *path;              /* with links resolved */
    int inputs;              /* how many compiler inputs are made from it */
    int fragment_inputs;     /* and how many of those are fragment shaders */
    char *unread_user;       /* the first shader among them that the analyses could not read, or NULL */
    GPtrArray *highp_needed; /* ScDeclaration, sorted: some input needs them as they are */
} ScFileUse;
SC_DECLARE_RECORD(ScFileUse)

/* All three, each list in the order of paths and lines. */
typedef struct {
    GPtrArray *findings;     /* ScFindingDraft */
    GPtrArray *suppressions; /* ScSuppression */
    GPtrArray *files;        /* ScFileUse */
} ScDrafts;
SC_DECLARE_RECORD(ScDrafts)
