/* Everything that a run has to say about a place in the source, in the one shape that annotations, SARIF, Code Quality
 * and inline comments need. What many cores and permutations have in common is said once. */
#pragma once

#include "pipeline/10-report/review/subjects.h"

typedef enum {
    SC_REMARK_COMPILER, /* an error, a warning or a crash */
    SC_REMARK_CHANGE,   /* a regression, or a comparison that could not be made */
    SC_REMARK_FINDING,
    SC_REMARK_GAP, /* something that was not costed or not checked */
} ScRemarkKind;

typedef struct {
    ScRemarkKind kind;
    char *rule;
    ScSeverity severity;
    bool fails;
    char *path;        /* as the repository names it; NULL only if the results name no file at all */
    int line;          /* SC_UNKNOWN for the whole file */
    char *message;     /* one line of plain text that stands by itself */
    char *words;       /* of a compiler's remark or a gap: the message without its shaders and cores */
    char *fingerprint; /* unique in the run, and the same in the next one if only lines or figures have moved */
    const char *accepted;
    const ScFinding *finding;
    GPtrArray *likewise; /* ScRemark: those that sc_remarks_fold_errors() has made part of it, or NULL */
} ScRemark;

/* A list of ScRemark: those that fail first, then by severity. It borrows from the results. */
GPtrArray *sc_remarks(const ScResults *results);

/* Keeps only the first of the compile errors that have the same words in different files, as when an include breaks
 * every shader that uses it. Its message then names the others. */
void sc_remarks_fold_errors(GPtrArray *remarks);

/* What the rule of a remark that is not a finding means, or NULL. */
const char *sc_remark_rule_summary(const char *rule);

/* "regressed on Mali-G76 (estimate): 6.00 A -> 7.50 A (+25%); its reasons". */
char *sc_change_sentence(const ScResults *results, const ScChange *change);

/* "regressed on Mali-G76 (estimate) since 2026-03-14 (1a2b3c4d5e): 6.00 -> 7.50 A cycles (+25.0%)". */
char *sc_step_sentence(const ScResults *results, const ScStep *step);
