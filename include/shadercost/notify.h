/* Where summaries are posted. */
#pragma once

#include "shadercost/record.h"

/* One entry of the config's `notify`. */
typedef struct {
    char *type;
} ScNotify;
SC_DECLARE_RECORD(ScNotify)
