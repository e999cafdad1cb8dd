/* A loop whose turns run on several threads. */
#pragma once

#include "shadercost/base.h"

/* Calls `work(item, context)` for each item, taking them in order. After an interrupt, no more are started. */
void sc_parallel_each(const GPtrArray *items, guint threads, void (*work)(void *item, void *context), void *context);
