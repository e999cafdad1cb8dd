/* The logbook's SQLite file. */
#pragma once

#include "pipeline/history/logbook.h"

typedef struct ScStore ScStore;

/* Starts a transaction. A writer creates the file if need be, and waits for other writers. */
ScStore *sc_store_open(const char *path, bool for_writing, GError **error);

/* Undoes whatever was not committed. */
void sc_store_close(ScStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScStore, sc_store_close)

ScLogbook *sc_store_load(ScStore *store, GError **error);

/* Writes the logbook's new night, with what sc_logbook_enter() returned for it, and commits. */
bool sc_store_commit(ScStore *store, ScLogbook *logbook, int night, const GArray *entered, GError **error);
