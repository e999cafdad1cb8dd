/* Sends the summary of a run to a review system, a chat or a webhook. */
#pragma once

#include "shadercost/notify.h"
#include "shadercost/results.h"

/* Delivers to one entry, whose gaps are filled from the CI's environment, and says on stderr what it did.
 * With `dry_run` it makes no request, and appends there the ones that would write something. */
bool sc_post(const ScResults *results, const ScNotify *notify, GString *dry_run, GError **error);
