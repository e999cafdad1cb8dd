/* One run of glslang. */
#pragma once

#include "parsers/shader/front_end.h"

/* In the log, this precedes something that glslang parsed but cannot write as SPIR-V. */
#define SC_GLSLANG_GAP "Missing functionality: "
/* The whole log, when the preprocessor leaves an HLSL entry point out. */
#define SC_GLSLANG_NO_ENTRY "No such entry point"

typedef struct {
    ScApi api;
    int version;                /* for text that has no #version */
    bool assigns_locations;     /* and bindings, where Vulkan GLSL leaves them out */
    const GPtrArray *own_names; /* the shader's, though glslang has functions of those names; may be NULL */
    bool in_one_pass; /* which gives no preprocessed text or messages, and fails where glslang lacks something */
} ScDialect;

/* Fills in `compiled`, and adds what glslang said to `log`. */
bool sc_glslang_compile(const ScSource *source, const char *text, ScDialect dialect, ScFrontEndOutput *compiled,
                        GString *log);

/* The same for HLSL, which is legalized for Vulkan. */
bool sc_glslang_compile_hlsl(const ScSource *source, const char *text, ScFrontEndOutput *compiled, GString *log);

/* own_names.c: glslang declares the functions of every extension that it knows, enabled or not. */

/* Adds the names that the log says clash, and that are free in this text's language. False if it adds none. */
bool sc_own_names_find(const char *log, const char *text, GPtrArray *names);
/* Macros that give them other names while glslang parses. */
void sc_own_names_hide(const GPtrArray *names, GString *preamble);
/* Puts them back in a log or a module. */
void sc_own_names_restore(const GPtrArray *names, char *bytes, size_t length);

/* constant_pool.c: brackets glslang's writing of one module on this thread, whose `words` the second completes. */
typedef struct ScConstantPool ScConstantPool;
ScConstantPool *sc_constant_pool_start(void);
void sc_constant_pool_finish(ScConstantPool *pool, uint32_t *words, size_t count);

/* size_limits.c: false, with the reason in `log`, for a shader that glslang would take too long over. */
bool sc_glslang_can_take(const char *preprocessed, ScLanguage language, GString *log);

/* The number in the text's #version, or 0. */
int sc_glsl_version(const char *text);
bool sc_glsl_version_is_es(int version);
