/* Sightings, merged as they arrive, and the questions that only all of them together can answer. */
#pragma once

#include "shadercost/finding.h"

typedef struct ScLedger ScLedger;

ScLedger *sc_ledger_new(void);
void sc_ledger_free(ScLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLedger, sc_ledger_free)

ScSighting *sc_sighting_new(ScSightingKind kind, const char *rule, const char *path, int line, const char *subject);

/* Takes over `sighting`, which it may change if it has a finding, and returns the ledger's own record of that thing. */
ScSighting *sc_ledger_add(ScLedger *ledger, ScSighting *sighting);

/* The records in a fixed order, with their lists sorted. */
GPtrArray *sc_ledger_close(ScLedger *ledger);

/* Whether a problem or an unused suppression is to be reported. */
bool sc_ledger_upholds(ScLedger *ledger, const ScSighting *sighting);

/* What other shaders have against one of the problem's edits, if anything. */
ScObstacle sc_ledger_objection(ScLedger *ledger, const ScSighting *problem, const ScFileEdit *edit);

/* Whether every unit that is made from an edited file has had its say. An edit that stands alone needs only that
 * each could have vetoed it; any other, that each has the problem. */
bool sc_ledger_vouches_for(const ScLedger *ledger, const ScSighting *problem);
