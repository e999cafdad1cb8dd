/* The ledger's SQLite file. */
#pragma once

#include "pipeline/history/ledger.h"

typedef struct ScStore ScStore;

/* Starts a transaction. A writer creates the file if need be, and waits for other writers. */
ScStore *sc_store_open(const char *path, bool for_writing, GError **error);

/* Undoes whatever was not committed. */
void sc_store_close(ScStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScStore, sc_store_close)

ScLedger *sc_store_load(ScStore *store, GError **error);

/* Writes the ledger's new night, with what sc_ledger_enter() returned for it, and commits. */
bool sc_store_commit(ScStore *store, ScLedger *ledger, int night, const GArray *entered, GError **error);
