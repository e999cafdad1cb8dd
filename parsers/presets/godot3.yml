# Godot 3's own .glsl files for its GLES3 renderer, with what its ShaderGLES3 puts first on Android. Each macro that an
# #ifdef tests is a switch.
extensions: [.glsl]
sign: {find: '^\[vertex\]', unless: '^[ \t]*attribute\b'}
advice: "this is one of Godot 3's GLES3 shaders; set `preset: godot3`, or pass --preset godot3"
is_automatic: true

settings: {default_version: 300 es}
tested_switch: '#[ \t]*ifdef[ \t]+(?!GL_|\w*GLES_OVER_GL|(?:ANDROID|JAVASCRIPT)_ENABLED|\w*UBERSHADER|USE_HIGHP_PRECISION)(\w+)'
rewrites:
  - {find: '^\[(vertex|fragment)\]', replace: '#[\1]'}
  # Where a material's code goes in.
  - {find: '^[ \t]*(VERTEX|FRAGMENT|LIGHT)_SHADER_(GLOBALS|CODE)[ \t]*$', replace: ""}
  - {find: '^[ \t]*MATERIAL_UNIFORMS[ \t]*$', replace: "vec4 material_uniforms;"}
skips:
  - {find: '^[ \t]*attribute\b', reason: "this is for Godot 3's GLES2 renderer; give it an entry with `preset: godot3-gles2`"}
headers:
  all: |
    #define ANDROID_ENABLED
    precision highp float;
    precision highp int;
    precision highp sampler2D;
    precision highp samplerCube;
    precision highp sampler2DArray;
    // Limits that the engine takes from the project's settings and the device.
    #ifndef MAX_LIGHT_DATA_STRUCTS
    #define MAX_LIGHT_DATA_STRUCTS 64
    #endif
    #ifndef MAX_FORWARD_LIGHTS
    #define MAX_FORWARD_LIGHTS 32
    #endif
    #ifndef MAX_REFLECTION_DATA_STRUCTS
    #define MAX_REFLECTION_DATA_STRUCTS 64
    #endif
    #ifndef MAX_SKELETON_BONES
    #define MAX_SKELETON_BONES 341
    #endif
