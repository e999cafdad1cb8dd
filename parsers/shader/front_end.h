/* The steps from a source to its graph. Those that take an `outcome` refuse it when they fail. */
#pragma once

#include "parsers/source/lexer.h"
#include "shadercost/graph.h"

/* What the stand-ins for gl_LastFragData and its like begin with, in place of "gl_". */
#define SC_STAND_IN "sc_gl_"

typedef struct {
    bool is_brief; /* set beforehand, for sc_graph_build_briefly() */
    GBytes *spirv; /* in this machine's byte order */
    ScApi api;
    bool has_precision;
    char *preprocessed;    /* NULL unless the source is GLSL */
    GArray *lines;         /* where it is not: the expanded line of each instruction */
    GPtrArray *tile_names; /* `inout` outputs and pixel local storage blocks, which glslang saw as something else */
} ScFrontEndOutput;

bool sc_compile_glsl(const ScSource *source, ScFrontEndOutput *compiled, ScResult *outcome);
bool sc_compile_hlsl(const ScSource *source, ScFrontEndOutput *compiled, ScResult *outcome);
bool sc_accept_spirv(const ScSource *source, ScFrontEndOutput *compiled, ScResult *outcome);
ScGraph *sc_graph_from_spirv(const ScSource *source, const ScFrontEndOutput *compiled, ScResult *outcome);

/* Sets each variable's line. Until then, a function's variable holds a line at or after its declaration. */
void sc_find_declarations(ScGraph *graph, const GArray *tokens);
/* With no text to read declarations in, a variable has the line that first uses it. */
void sc_find_first_uses(ScGraph *graph);
void sc_find_branch_lines(ScGraph *graph, const GArray *tokens);

/* Copies `replacement` over the start of `text`, without its NUL. */
void sc_glsl_overwrite(char *text, const char *replacement);

/* extensions.c: Mali's extensions that glslang lacks. Each returns NULL if there is nothing to change. */

/* Turns their `#extension` lines into pragmas, and adds their macros to `preamble`. */
char *sc_extensions_hide(const char *text, GString *preamble);
/* Rewrites the uses of those that are enabled, and adds what that needs to `preamble`. */
char *sc_extensions_lower(const char *preprocessed, int version, GString *preamble, GPtrArray *tile_names);
