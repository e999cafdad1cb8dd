# Slang, through slangc. With no -entry, it compiles each function that has a [shader("...")] attribute.
# libretro's .slang files are GLSL, and have a #version.
extensions: [.slang]
sign: {find: '\[\s*(shader|numthreads)\s*\(', unless: '^[ \t]*#[ \t]*version\b'}
advice: "this is Slang; install slangc and set `preset: slangc`, or pass --preset slangc"

settings:
  api: vulkan
  prepare:
    command: [slangc, "{input}", -target, spirv, -g2, -fvk-use-entrypoint-name, "{defines}", "{include_dirs}",
              -o, "{output}.spv"]
    depends: ["*.{slang,slangh}"]
whole: '\[\s*(shader|numthreads)\s*\('
