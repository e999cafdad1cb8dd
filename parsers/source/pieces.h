/* Files that hold several shaders. */
#pragma once

#include "parsers/source/scan.h"
#include "shadercost/result.h"

typedef struct {
    ScStage stage;
    char *label; /* tells it from the file's other pieces: "stage=vertex" */
    char *text;
    int first_line;
    char *version;   /* a `#version` that stood outside the piece */
    ScStatus status; /* not ok for a piece that has no GLSL to give */
    char *reason;
} ScPiece;
SC_DECLARE_RECORD(ScPiece)

/* Splits at `#pragma stage NAME`, `#pragma shader_stage(NAME)` and `#[NAME]`. Text before the first mark is shared.
 * The list is empty if the file has no marks. */
GPtrArray *sc_split_stages(const ScScanned *file);

/* Whether this is what Unity's "Compile and show code" writes. */
bool sc_is_unity_dump(const char *text);
GPtrArray *sc_split_unity_dump(const ScScanned *file);
