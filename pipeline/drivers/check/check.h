/* A check in progress. */
#pragma once

#include "pipeline/08-gate/gate.h"
#include "shadercost/sweep.h"

typedef struct {
    const ScCheckRequest *request;

    /* From base.c. */
    ScRevision *revision; /* NULL for a baseline that git knows nothing of */
    ScBaseSettings settings;
    ScCheckRequest with_malioc; /* the request with an engine of its own, if the change gives up the base's malioc */
    ScScope *scope;             /* NULL with a baseline, which has every shader */
    ScResults *baseline;        /* as its file has it, or NULL */
    ScResults *base;            /* what to compare with, on the cores of both sides */
    GPtrArray *unseen;          /* ScUnseen */
    ScComparison *comparison;

    GHashTable *switched_off;      /* the changes and findings that fail only under the base's settings */
    GPtrArray *under_old_settings; /* ScResult: the working tree as those settings cost it, if they are not its own */
} ScChecking;

/* base.c: finds all that the working tree is compared with. */
bool sc_check_find_base(ScChecking *check, GError **error);

/* check.c */

/* The working tree's side of the shaders that the change can reach. */
const ScPlan *sc_check_plan(const ScChecking *check);

/* Sweeps and compares, and keeps as findings only those that are new. Returns NULL on an error. */
ScResults *sc_check_sweep(const ScChecking *check, const ScSweepRequest *request, GError **error);

/* The ignore comments in the plan's files, or only in those that differ from the revision's. */
GPtrArray *sc_check_suppressions(const ScChecking *check, const ScPlan *plan, bool in_edited_files);

/* estimated_findings.c: the base's findings, to compare those of `results` with. One that a baseline has only as an
 * estimate, where that could decide the verdict, is measured, or else left out. */
GPtrArray *sc_check_old_findings(const ScChecking *check, const ScResults *results);

/* old_settings.c: judges the change by the base's settings too, where those are not its own. */
bool sc_check_under_old_settings(const ScChecking *check, GError **error);

/* as_of.c: the `find_grown` of an ScAcceptRequest, whose context is the ScChecking. */
bool sc_check_find_grown(const void *context, const char *commit, const ScFailures *failures, GHashTable *grown,
                         GError **error);
