/* Adds up, line by line, work that an analysis thinks redundant, so that cheap lines can be left alone. */
#pragma once

#include "rules/analyses/study.h"

typedef struct {
    int line;
    int operations;
    const ScValue *costliest;
    const ScCall *call; /* set where the line is that of a call, all of whose work is redundant */
    const ScLoop *loop; /* that came with the costliest */
    bool has_highp;
} ScLineWork;

typedef struct {
    GPtrArray *lines; /* ScLineWork, in the order first seen */
    GHashTable *by_line;
    GHashTable *counted;
    GHashTable *mixed_calls; /* ScCall: those that also do work that is needed */
} ScTally;

/* Roughly, in scalar multiply-adds. It only ranks work; savings come from a compiler. */
int sc_value_cost(const ScValue *value);

/* Whether an author would think it costly: a root, a sine or a matrix product, but no sum or quotient. */
bool sc_value_is_heavy(const ScValue *value);

ScTally *sc_tally_new(void);
void sc_tally_free(ScTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScTally, sc_tally_free)

/* Says that the value's work is needed, and so is each call that it is in. */
void sc_tally_spare(ScTally *tally, const ScValue *value);

/* The outermost call inside `within` that holds the value and nothing that was spared, or NULL. */
const ScCall *sc_tally_whole_call(const ScTally *tally, const ScValue *value, const ScCall *within);

/* Counts the value on its own line, or that of `call`, once however often it is inlined. */
void sc_tally_add(ScTally *tally, const ScValue *value, const ScCall *call, const ScLoop *loop);

bool sc_line_work_is_costly(const ScLineWork *work);

/* Such as "`normalize()`" or "a matrix product". The caller frees it. */
char *sc_line_work_describe(const ScLineWork *work);
