/* The walk over a function's blocks. Those that return bool say whether control can go on afterwards. */
#pragma once

#include "parsers/shader/builder.h"

/* In place of a label: the current block has ended. */
enum { SC_ENDED = 0 };

/* The open construct of this function that a branch to `label` leaves, or NULL. */
ScOpen *sc_owner_of(ScBuilder *b, uint32_t label);
const ScInstruction *sc_first_instruction(ScBuilder *b, uint32_t label);

/* An OpPhi is a slot that each branch to its block writes. Returns `to`. */
uint32_t sc_take_edge(ScBuilder *b, uint32_t from, uint32_t to);

/* Goes on from `label` until the current block ends. */
void sc_run(ScBuilder *b, uint32_t label);
bool sc_run_if(ScBuilder *b, const ScValue *condition, uint32_t from, const uint32_t arms[2], uint32_t merge);
bool sc_run_switch(ScBuilder *b, uint32_t from, uint32_t merge);
