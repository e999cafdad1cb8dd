/* Seeded values for everything that a fragment shader reads. Each depends on the seed and the input's name alone, so
 * two versions of a shader get the same values. */
#pragma once

#include <GLES3/gl31.h>
#include <glib.h>
#include <stdbool.h>

/* A vertex shader that covers the target and feeds the inputs of `fragment`, a linked separable program. */
char *inputs_vertex_shader(GLuint fragment, const char *version, bool with_locations, guint32 seed);

/* Fills the uniforms, blocks and textures of the program in use. `fixed` holds NAME=VALUE words that override. */
void inputs_fill_uniforms(GLuint program, guint32 seed, char *const *fixed);
