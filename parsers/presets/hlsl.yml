# HLSL, through the glslang that is linked in.
extensions: [.hlsl, .fx, .vert, .frag, .comp, .geom, .tesc, .tese, .mesh, .task, .rgen, .rint, .rahit, .rchit, .rmiss,
             .rcall, .vs, .fs, .gs, .vsh, .fsh]
sign:
  find: '\b(cbuffer|SamplerState)\s+\w|\[\s*numthreads\b|:\s*SV_|\[\[vk::|\[shader\('
  unless: '^[ \t]*#[ \t]*version\b|\bgl_(Position|FragColor|FragData)\b'
advice: "this is HLSL; set `preset: hlsl` or `preset: dxc`, or pass --preset hlsl"

settings: {api: vulkan}
language: hlsl
skips:
  - {find: '^[ \t]*#[ \t]*version\b', reason: "this is GLSL; give it an entry of `shaders` with no preset"}
rewrites:
  # glslang reads the dot of `0.xxxx` as part of the number.
  - {find: '(?<![\w.])(\d+)\.([xr]{1,4})\b', replace: '(\1).\2'}
