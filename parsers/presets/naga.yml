# WGSL, through naga-cli, which takes the language to write from the output's extension.
extensions: [.wgsl, .wesl]
sign: '@\s*(vertex|fragment|compute)\b'
advice: "this is WGSL; install naga-cli and set `preset: naga`, or pass --preset naga"

settings:
  api: vulkan
  prepare: [naga, --input-kind, wgsl, --generate-debug-symbols, "{input}", "{output}.spv"]
# An entry point, or a function with an attribute that WGSL lacks, which may be a misspelt stage.
whole: '@\s*(vertex|fragment|compute)\b|@\s*(?!(?:if|elif|else|const|must_use|diagnostic|task|mesh|payload|workgroup_size|ray_generation|any_hit|closest_hit|miss|incoming_payload)\b)\w++[^;{}]*?\bfn\s'
skips:
  - find: '#|::|@if\b'
    reason: "naga does not read this WGSL's imports and conditions; for Bevy's, use `preset: bevy`"
