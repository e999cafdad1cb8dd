# WGSL, through naga-cli, which takes the language to write from the output's extension.
extensions: [.wgsl, .wesl]
sign: '@\s*(vertex|fragment|compute)\b'
advice: "this is WGSL; install naga-cli and set `preset: naga`, or pass --preset naga"

settings:
  api: vulkan
  prepare: [naga, --input-kind, wgsl, --generate-debug-symbols, "{input}", "{output}.spv"]
whole: '@\s*(vertex|fragment|compute)\b'
skips:
  - find: '#|::|@if\b'
    reason: "naga does not read this WGSL's imports and conditions; for Bevy's, use `preset: bevy`"
