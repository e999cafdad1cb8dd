/* The rules in force: the built-in ones with a team's files on top, checked and compiled. */
#pragma once

#include "shadercost/config.h"
#include "shadercost/rule.h"
#include "shadercost/tree.h"

/* Refuses a bad rule file with its position. Call it before compiling, so that a typing slip costs no sweep. */
bool sc_rules_check(const ScConfig *config, ScTree *tree, GError **error);
