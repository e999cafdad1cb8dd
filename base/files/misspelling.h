/* Spellings of a path that only some systems accept. */
#pragma once

#include "base/files/files.h"

/* What is wrong with `written`, which a tree has found to stand for `on_disk`. */
static inline const char *sc_misspelling(const char *written, const char *on_disk)
{
    g_autofree char *one = sc_path_without_case(written);
    g_autofree char *other = sc_path_without_case(on_disk);
    return strcmp(one, other) == 0 ? "its letter case is wrong" : "a name in it ends in a dot or a space";
}
