/* The arms of a source's `#if`s: which the compiler is given, and which an engine could switch on with a macro that the
 * source's defines leave unset. */
#pragma once

#include "parsers/source/lexer.h"
#include "shadercost/source.h"

/* The lines after one conditional directive, up to the next. */
typedef struct {
    int line; /* of the directive */
    bool is_compiled;
    bool is_vague; /* only the compiler knows whether it is compiled */
    bool is_dead;  /* no macro can switch it on */
    char *macro;   /* one that could, if it is not known to be compiled; else NULL */
} ScArm;

/* ScArm records in order. The first, at line 0, is the text before any directive. */
GArray *sc_find_arms(const ScSource *source);

/* The same for text with no comments that may be only a part of a source, where any macro may have any value. An arm is
 * then dead only by numbers, as under `#if 0`. */
GArray *sc_find_literal_arms(const char *code);
