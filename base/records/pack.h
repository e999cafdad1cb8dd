/* The packed form of a record: its fields in table order, with every string and list preceded by its length. */
#pragma once

#include "base/records/field.h"

static inline size_t scalar_size(ScFieldKind kind)
{
    return kind == SC_FIELD_BOOL ? sizeof(bool) : kind == SC_FIELD_REAL ? sizeof(double) : sizeof(int);
}

/* What a member that is a record starts with. */
enum { NO_RECORD, OWN_RECORD, SAME_RECORD };
