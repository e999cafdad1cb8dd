/* For code that walks a record's field table. */
#pragma once

#include "base/records/record.h"

/* The member that `field` describes, as an lvalue of type T. */
#define SC_MEMBER(T, record, field) (*(T *)((char *)(record) + (field)->offset))

#define SC_FOR_FIELDS(field, type)                                                                                     \
    for (const ScField *field = (type)->fields; field < (type)->fields + (type)->field_count; field++)

/* A record of zeros, whose lists the caller must make. Unless `lender` is NULL, its texts are to point into that. */
void *sc_record_allocate(const ScRecordType *type, GBytes *lender);
