/* Telling what a file is, from its name and its content. `words` is text without comments. */
#pragma once

#include "shadercost/result.h"

/* A stage's name or usual extension, such as "fragment" or "frag". */
ScStage sc_stage_of_word(const char *word);

/* From "a.frag", "a.frag.spv" or "a.frag.glsl". */
ScStage sc_stage_of_name(const char *path);

/* The extension that malioc knows the stage by. */
const char *sc_stage_extension(ScStage stage);

bool sc_is_spirv(GBytes *bytes);

/* Entry points, as ScEntry records whose one value is the stage's name. */
GPtrArray *sc_spirv_entry_points(GBytes *module);
GPtrArray *sc_opencl_entry_points(const char *words);

bool sc_looks_like_hlsl(const char *words);

/* SC_API_UNKNOWN for GLSL that both APIs would take. */
ScApi sc_glsl_api(const char *words);

/* Whether ESSL 3.00 gives its uniforms locations or bindings, as Unity's does. Those need 3.10. */
bool sc_needs_essl_310(const char *words);
