/* The commands and their flags, written out for shells and for `man`. */
#pragma once

#include "pipeline/cli/flags.h"

void sc_describe_for_bash(GString *out);
void sc_describe_for_zsh(GString *out);
void sc_describe_for_fish(GString *out);
void sc_describe_for_man(GString *out);
