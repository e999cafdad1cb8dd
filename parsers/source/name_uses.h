/* How a source uses each name that could be a macro from outside. Text under `#if 0` is passed over. */
#pragma once

#include "base/text/text.h"

/* Where a name's value goes. */
enum {
    SC_USED_IN_DIRECTIVE = 1 << 0, /* the expression of an #if */
    SC_USED_IN_CODE = 1 << 1,
    SC_USED_AS_CONDITION = 1 << 2, /* in code, where only a bool will do */
};

typedef struct {
    int line;
    bool is_in_directive;
} ScNameRead;

typedef struct {
    unsigned uses;
    GArray *reads;     /* ScNameRead: where it must be defined if the line is reached, in order */
    GPtrArray *macros; /* ScNameUses: those whose bodies have it */
    bool is_macro;     /* the shader defines it */

    /* A test of whether it is defined may choose code, or only guard its value, as in `defined(X) && X`. */
    bool is_tested;
    int tested_line;  /* of the first that chooses code, or 0 */
    bool has_default; /* a guard says what holds without it, as in `#ifndef X`, `#define X 1` */
    int forced_line;  /* of the first that chooses code where the shader has always defined the name itself, or 0 */

    int compared_line; /* of an #if that has both it and a word such as `true` */
    char *compared_with;
} ScNameUses;

/* Word -> ScNameUses. `code` has no comments. */
GHashTable *sc_find_name_uses(const char *code);

/* With the uses of the macros that stand for it. Takes NULL. */
unsigned sc_value_uses(const ScNameUses *name);
