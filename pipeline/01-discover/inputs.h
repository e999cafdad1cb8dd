/* From one file to its inputs. An input is cloned and refined step by step: for each piece of the file, each entry
 * point and each permutation. */
#pragma once

#include "pipeline/01-discover/finder.h"

/* What was expanded, where each permutation must follow its `#line` directives anew. */
typedef struct {
    const ScScanned *text; /* NULL if there is no need */
    const char *version;
} ScExpansion;

typedef struct {
    ScFinder *finder;
    const char *path;
    ScPlan *plan;
    const ScPreset *preset;   /* that the text is read with, or NULL */
    const GPtrArray *choices; /* the permutations still to be made */
    const char *skipped;      /* why a part of the file gave no input */
    ScSkipKind skip_kind;
    const char *header; /* what the preset puts first in this file, and not in all */
    ScExpansion renumbered;
} ScFile;

void sc_file_skip(ScFile *file, ScSkipKind kind, const char *reason);

ScCompileInput *sc_input_branch(const ScCompileInput *input);

/* Adds `name` and `value` to its permutation, unless the value is empty. */
void sc_input_add_label(ScCompileInput *input, const char *name, const char *value);

/* These add inputs to the plan. `words` is NULL for SPIR-V, which no define can reach. */
void sc_file_add_permutations(const ScFile *file, const ScCompileInput *base, const char *words);
void sc_file_add_refused(const ScFile *file, const ScCompileInput *base, ScStatus status, int line, const char *reason);
void sc_file_add_entry_points(const ScFile *file, const ScCompileInput *base, const GPtrArray *entries,
                              const char *words);

/* A file as it is stored, or what a command made of it. */
void sc_file_add_content(ScFile *file, const ScCompileInput *base, GBytes *bytes);

/* Text of any kind (text_inputs.c). `bytes` is what it was decoded from. */
void sc_file_add_text(ScFile *file, const ScCompileInput *base, const char *decoded, GBytes *bytes);

/* Gives one permutation the lines that the `#line` directives in its own branches of `#if` state. */
void sc_file_renumber(const ScFile *file, ScCompileInput *input);

/* Whether the preset takes this comment-free text. If not, the file is skipped or passed over. */
bool sc_file_suits_preset(ScFile *file, const char *words);

/* The permutations that its preset finds in comment-free text. NULL, with the file refused, if there are too many. */
GPtrArray *sc_file_declared_choices(const ScFile *file, const ScCompileInput *base, const char *words);

/* Expands HLSL into `input`, and returns the entry points to cost. With none, the file is skipped or refused. */
GPtrArray *sc_file_outline_hlsl(ScFile *file, ScCompileInput *input, const ScScanned *text);

/* The file's permutations, with those that its preset's script adds. NULL, with the file refused, if there are too many
 * (script_choices.c). */
GPtrArray *sc_file_script_choices(const ScFile *file, const ScCompileInput *base);

/* What the set's `prepare` command makes of the file (prepared_inputs.c). */
void sc_file_add_prepared(ScFile *file, const ScCompileInput *base, GBytes *bytes);
