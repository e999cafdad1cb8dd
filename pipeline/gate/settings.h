/* The base's settings, and what a reviewer must be told about edits to them. */
#pragma once

#include "pipeline/gate/compare.h"

/* The config that the base is swept with: its own where it has one that works, for the cores that both sides have,
 * with today's captures and workloads. Edits to the gate's settings, rules and targets go into `notices`.
 * `rules_differ` says whether any shader may have other findings now. */
ScConfig *sc_base_config(const ScCheckRequest *request, ScRevision *revision, GPtrArray *notices, bool *rules_differ);

/* Points out the suppression comments that the edited files of `plan` have gained. */
void sc_notice_suppressions(const ScComparison *comparison, const ScCheckRequest *request, const ScRevision *revision,
                            const ScPlan *plan);

/* Points out shaders that are still there, but no longer checked, or not in all their permutations. */
void sc_notice_dropped(const ScComparison *comparison, const ScCheckRequest *request);

bool sc_same_records(const GPtrArray *a, const GPtrArray *b);

/* Whether the file at the config's `name` differs from the base's. */
bool sc_revision_has_edit(const ScRevision *revision, const char *name);
