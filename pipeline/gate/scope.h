/* Which shaders a change can reach. */
#pragma once

#include "pipeline/gate/compare.h"

typedef struct {
    ScPlan *base, *head;   /* the affected shaders, each with all its permutations */
    GPtrArray *unaffected; /* the working tree's other ScUnits */
    int unaffected_shaders;
} ScScope;

void sc_scope_free(ScScope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScScope, sc_scope_free)

ScScope *sc_scope_find(const ScCheckRequest *request, const ScRevision *revision, const ScConfig *base_config,
                       bool rules_differ, GPtrArray *notices, GError **error);

/* The files that went into `plan` and that `other` does not have. */
GHashTable *sc_plan_files_missing_from(const ScPlan *plan, const ScConfig *config, ScTree *other);

/* Corrects the new findings of `head` by what the unaffected shaders show (bystanders.c). */
bool sc_hear_bystanders(ScComparison *comparison, const ScSweep *head, const ScScope *scope, GError **error);
