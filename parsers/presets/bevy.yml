# Bevy's shaders: WESL, or WGSL with naga_oil's directives. The engine links them at run time, with features and
# constants that its Rust code chooses. Here a script links them with npm's wesl, and compiles them with naga-cli.
extensions: [.wgsl, .wesl]
sign: '(?s)\A(?=.*@\s*(vertex|fragment|compute)\b).*?(#|::|@if\b)'
advice: "this WGSL has imports or conditions, as Bevy's does; install naga-cli and npm's wesl, and set `preset: bevy`,
  or pass --preset bevy"
absorbs: naga

scripts: pipeline/01-discover/bevy
find_tools: [node, "{scripts}/find_tools.mjs", "{nearest_files}"]
needs: "Node.js, `npm install --global wesl@0.7` and `cargo install naga-cli`"
nearest_files: [Cargo.lock]
# An entry point, or a function with an attribute that WGSL lacks, which may be a misspelt stage.
whole: '@\s*(vertex|fragment|compute)\b|@\s*(?!(?:if|elif|else|const|must_use|diagnostic|task|mesh|payload|workgroup_size|ray_generation|any_hit|closest_hit|miss|incoming_payload)\b)\w++[^;{}]*?\bfn\s'

settings:
  api: vulkan
  prepare:
    command: [node, "{scripts}/compile.mjs", "{tools}", "{input}", "{output}", "{defines}", "{include_dirs}"]
    depends: ["*.{wgsl,wesl}", Cargo.toml, Cargo.lock]
  defines:
    # A Vulkan device.
    AVAILABLE_STORAGE_BUFFER_BINDINGS: 16
    AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_3: true
    AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_6: true
    # The forward pass, for a mesh with positions, normals and one set of UVs.
    MESH_PIPELINE: true
    VERTEX_OUTPUT_INSTANCE_INDEX: true
    VERTEX_POSITIONS: true
    VERTEX_NORMALS: true
    VERTEX_UVS: true
    VERTEX_UVS_A: true
    # What a default Camera3d has.
    VIEW_PROJECTION_PERSPECTIVE: true
    SHADOW_FILTER_METHOD_GAUSSIAN: true
    TONEMAP_IN_SHADER: true
    TONEMAP_METHOD_TONY_MC_MAPFACE: true
    DEBAND_DITHER: true
    # Constants, with the engine's default values.
    MATERIAL_BIND_GROUP: 3
    MAX_DIRECTIONAL_LIGHTS: 10
    MAX_CASCADES_PER_LIGHT: 4
    MAX_RECT_LIGHTS: 8
    TONEMAPPING_LUT_TEXTURE_BINDING_INDEX: 18
    TONEMAPPING_LUT_SAMPLER_BINDING_INDEX: 19
    SCREEN_SPACE_SPECULAR_TRANSMISSION_BLUR_TAPS: 8
    SLICE_COUNT: 3
    SAMPLES_PER_SLICE_SIDE: 3
    SHADOW_SAMPLES: 4
    SORTED_FRAGMENT_MAX_COUNT: 8
    WORLD_CACHE_SIZE: 1048576
