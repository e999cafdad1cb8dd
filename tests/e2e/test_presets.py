"""Engines and languages: presets, captured programs, and what `init` makes of them."""

import json
import shutil

from harness import STAND_IN, Case, main

GLSL = "#version 300 es\nprecision mediump float;\nout vec4 o;\nvoid main() { o = vec4(1.0); }\n"
HLSL = """#include "lib/taps.hlsli"
struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD0; };
Texture2D scene; SamplerState bilinear;
Varyings place(float4 p) { Varyings v; v.position = p; v.uv = p.xy; return v; }
Varyings Corner(float4 p : POSITION) { return place(p); }
float4 Streak(Varyings v) : SV_Target {
    float4 sum = 0;
    for (int i = 0; i < TAPS; i++)
        sum += scene.Sample(bilinear, v.uv + i * 0.01);
    return sum;
}
RWStructuredBuffer<float> sums;
[numthreads(64, 1, 1)] void Clear(uint3 id : SV_DispatchThreadID) { sums[id.x] = 0; }
"""
TOY = "void mainImage(out vec4 c, in vec2 at) {\n    c = texture(iChannel0, at / iResolution.xy) * sin(iTime);\n}\n"
GODOT = r"""#[modes]
// Each mode is a shader.
one = #define TAPS 1
four = #define TAPS 4 \n#define WIDE
#[specializations]
USE_MULTIVIEW = false
USE_MASK = true
#[vertex]
layout(location = 0) in vec2 corner;
out vec2 uv;
void main() { uv = corner + float(ViewIndex); gl_Position = vec4(corner, 0.0, 1.0); }
#[fragment]
layout(std140) uniform Material {
#MATERIAL_UNIFORMS
};
#GLOBALS
uniform sampler2D image;
in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = vec4(0.0);
    for (int i = 0; i < TAPS; i++) colour += texture(image, uv + float(i));
#ifdef USE_MASK
    colour *= texture(image, uv.yx);
#endif
#CODE : FRAGMENT
}
"""
DEVICE = """#[compute]
#version 450
#VERSION_DEFINES
#define USE_LOOP
#if defined(MODE_WIDE) && defined(USE_LOOP)
const int taps = 4;
#elif defined(MODE_NARROW)
const int taps = 2;
#endif
layout(binding = SAMPLERS_BINDING_FIRST_INDEX) uniform samplerExternalOES image;
layout(OCTMAP_FORMAT, binding = 1) uniform writeonly image2D target;
void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++) sum += textureLod(image, vec2(gl_GlobalInvocationID.xy + i), 0.0);
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), sum);
}
"""
GODOT_3 = """[vertex]
layout(location = 0) in vec4 corner;
VERTEX_SHADER_GLOBALS
void main() { gl_Position = corner; }
[fragment]
precision mediump float;
uniform sampler2D image;
out vec4 colour;
void main() {
    colour = texture(image, gl_FragCoord.xy);
FRAGMENT_SHADER_CODE
#ifdef USE_MASK
    colour *= texture(image, gl_FragCoord.yx);
#endif
}
"""
PROGRAM = """# A comment
[require]
GLSL ES >= 3.00

[fragment shader]
precision mediump float;
in vec4 tint; out vec4 o;
void main() { o = tint; }

[vertex shader]
#version 300 es
in vec4 p; out vec4 tint;
void main() { gl_Position = tint = p; }

[test]
draw rect -1 -1 2 2
"""


class Engines(Case):
    def sweep(self, *args: str, status: int | None = 0, **options) -> dict:
        return self.results("run", "--core", "Mali-G78", *args, status=status, **options)

    def textures(self, *args: str) -> dict[str, float]:
        return {r["permutation"]: r["variants"][0]["total"]["cycles"]["T"] for r in self.sweep(*args)["results"]}

    def first_error(self, *args: str) -> tuple[str, int]:
        message = next(r for r in self.sweep(*args, status=1)["results"] if r["status"] == "error")["messages"][0]
        return message["path"], message["line"]

    def write_hlsl(self) -> None:
        self.write("fx/streak.hlsl", HLSL)
        self.write("fx/lib/taps.hlsli", "#ifndef TAPS\n#define TAPS 2\n#endif\n")

    def write_bgfx(self) -> None:
        self.write("bgfx/src/bgfx_shader.sh", "#if BGFX_SHADER_LANGUAGE_GLSL\n#define SAMPLER(n) uniform sampler2D s_ ## n\n#endif\n")
        self.write("game/varying.def.sc", "vec4 a_position : POSITION;\nvec2 v_uv : TEXCOORD0 = vec2(0.0, 0.0);\n"
                                          "mediump flat float v_id : TEXCOORD1;\n")
        self.write("game/vs_quad.sc", "$input a_position\n$output v_uv, v_id // both, out\n#include <bgfx_shader.sh>\n"
                                      "void main() { gl_Position = a_position * 2; v_uv = a_position.xy; v_id = 1; }\n")
        self.write("game/fs_quad.sc", "$input v_uv, v_id\n#include <bgfx_shader.sh>\nSAMPLER(image);\nuniform vec4 u_tint;\n"
                                      "void main() {\n    gl_FragColor = texture(s_image, v_uv) * u_tint * v_id.xxxx;\n}\n")

    def test_hlsl_has_its_entry_points_found(self) -> None:
        self.write_hlsl()
        self.assertEqual([(r["permutation"], r["stage"]) for r in self.sweep("--preset", "hlsl")["results"]],
                         [("entry=Clear", "compute"), ("entry=Corner", "vertex"), ("entry=Streak", "fragment")])
        self.write("shadercost.yml", "shaders: [{preset: hlsl, entry_points: Streak, permutations: {TAPS: [1, 4]}}]\n")
        self.assertEqual(self.textures(), {"TAPS=1": 0.25, "TAPS=4": 1})
        self.write("fx/lib/taps.hlsli", "//\nstatic float broken = oops;\n")
        self.assertEqual(self.first_error(), ("fx/lib/taps.hlsli", 2))

    def test_hlsl_pixel_shaders_with_no_sv_target(self) -> None:
        self.write("a.hlsl", "struct V { float4 p : SV_Position; float2 uv : TEXCOORD0; };\n"
                             "void Shadow(V v) { clip(v.uv.x); }\nfloat4 Old(V v) : COLOR0 { return v.uv.xyxy; }\n"
                             "void helper(V v, float cutoff) { clip(v.uv.x - cutoff); }\nvoid flip(inout V v) { v.uv = -v.uv; }\n")
        self.assertEqual([(r["permutation"], r["stage"], r["status"]) for r in self.sweep("--preset", "hlsl")["results"]],
                         [("entry=Old", "fragment", "ok"), ("entry=Shadow", "fragment", "ok")])

    def test_hlsl_entry_points_behind_a_macro_or_in_a_namespace(self) -> None:
        self.write("a.hlsl", "#define OUT SV_Target\nnamespace fx { float4 Lit() : SV_Target { return 2; } }\n"
                             "float4 Lit() : OUT { return 1; }\n")
        self.assertEqual([(r["permutation"], r["status"]) for r in self.sweep("--preset", "hlsl")["results"]],
                         [("entry=Lit", "ok"), ("entry=fx::Lit", "ok")])

    def test_an_hlsl_entry_point_that_an_if_leaves_out_is_no_error(self) -> None:
        self.write("a.hlsl", "float4 Lit() : SV_Target { return 1; }\n#if DEBUG\nfloat4 Show() : SV_Target { return 0; }\n#endif\n")
        for value, status in (("0", "unsupported"), ("1", "ok")):
            self.assertEqual([r["status"] for r in self.sweep("--preset", "hlsl", f"-DDEBUG={value}")["results"]], ["ok", status])

    def test_two_signatures_of_an_hlsl_function_hide_no_entry_point(self) -> None:
        self.write("a.hlsl", "#ifdef FLAT\nfloat4 Lit(float2 u : A) : SV_Target {\n#else\nfloat4 Lit(float3 u : A) : SV_Target {\n"
                             "#endif\nreturn u.xyxy; }\nfloat4 Place(float4 p : POSITION) : SV_Position { return p; }\n")
        self.assertEqual([r["permutation"] for r in self.sweep("--preset", "hlsl")["results"]], ["entry=Lit", "entry=Place"])

    def test_godot_has_external_textures(self) -> None:
        self.write("feed.glsl", GODOT.replace("sampler2D", "samplerExternalOES"))
        self.assertEqual({r["status"] for r in self.sweep()["results"]}, {"ok"})

    def test_rows_of_alike_modes_have_names_of_their_own(self) -> None:
        self.write("blur.glsl", GODOT.replace("#[spec", "single = #define TAPS 1\nquad = #define TAPS 4\n#[spec"))
        table = self.sc("run", "--core", "Mali-G78", "--verbose").stdout.splitlines()
        names = [line.split("]")[0] for line in table if line.startswith("blur.glsl [stage=fragment")]
        self.assertIn("blur.glsl [stage=fragment mode=four USE_MASK=false", names)
        self.assertEqual(len(names), len(set(names)))

    def test_malioc_is_given_hlsl_as_spirv(self) -> None:
        self.write_hlsl()
        log = self.top / "log"
        results = self.sweep("--preset", "hlsl", "-DTAPS=3", "--malioc", STAND_IN, env={"STAND_IN_LOG": str(log)})
        self.assertEqual([r["status"] for r in results["results"]], ["ok"] * 3)
        call = next(c for c in map(json.loads, log.read_text().splitlines()) if "Streak" in c["args"])
        self.assertTrue(call["source"].startswith("\x03\x02#\x07"))
        self.assertEqual(call["args"][2:7], ["--fragment", "--vulkan", "--spirv", "--name", "Streak"])
        self.assertNotIn("-D", call["args"])

    def test_shadertoy(self) -> None:
        self.write("toy.frag", TOY)
        self.assertEqual(self.textures(), {"": 0.25})
        self.assertIn("preset: shadertoy", self.sweep()["notes"][0])
        self.write("toy.frag", TOY.replace("iTime", "oops"))
        self.assertEqual(self.first_error(), ("toy.frag", 2))

    def test_shadertoy_with_includes_and_macros(self) -> None:
        body = "{ c = texture(iChannel0, at); }\n"
        self.write("common.glsl", "#define IMAGE \\\n    void mainImage(out vec4 c, in vec2 at)\n")
        self.write("included.glsl", '#include "common.glsl"\n' + TOY)
        self.write("macro.glsl", "#define PAINT mainImage\nvoid PAINT(out vec4 c, in vec2 at) " + body)
        self.write("both.glsl", '#include "common.glsl"\nIMAGE ' + body)
        self.write("golf.glsl", "#define mainImage(c, at) c = texture(iChannel0, at)\n")
        for flags in ((), ("--preset", "shadertoy")):
            self.assertEqual([(r["shader"], r["status"]) for r in self.sweep(*flags)["results"]],
                             [(f"{name}.glsl", "ok") for name in ("both", "golf", "included", "macro")])
        self.sc("init", "--core", "Mali-G78")
        self.assertEqual(len(self.results("run")["results"]), 4)

    def test_a_file_whose_main_is_in_an_include_is_not_shadertoy(self) -> None:
        self.write("start.inc", "void main() { mainImage(gl_FragColor); }\n")
        self.write("a.frag", 'void mainImage(out mediump vec4 c) { c = vec4(1.0); }\n#include "start.inc"\n')
        self.assertEqual([r["status"] for r in self.sweep()["results"]], ["ok"])

    def test_godot_for_rendering_device_has_each_mode_that_it_tests(self) -> None:
        self.write("blur.glsl", DEVICE)
        self.assertEqual([(r["permutation"], r["status"]) for r in self.sweep()["results"]],
                         [("", "unsupported"), ("MODE_NARROW=true", "ok"), ("MODE_WIDE=true", "ok")])
        self.write("shadercost.yml", "shaders: [{preset: godot, variants: [{MODE_WIDE: 1}]}]\n")
        self.assertEqual(self.textures(), {"MODE_WIDE=1": 1})
        (self.dir / "shadercost.yml").unlink()
        self.write("blur.glsl", DEVICE.replace("vec4(0.0)", "oops"))
        self.assertEqual(self.sweep(status=1)["results"][0]["status"], "error")

    def test_godot_leaves_the_names_of_a_games_own_compute_shader_alone(self) -> None:
        self.write("a.glsl", "#[compute]\n#version 450\nconst int MAX_LIGHTS = 4;\nvoid main() {}\n")
        self.assertEqual([r["status"] for r in self.sweep("--preset", "godot")["results"]], ["ok"])

    def test_godot_3(self) -> None:
        old = GODOT_3.replace("layout(location = 0) in", "attribute").replace("out vec4 colour;", "#define colour gl_FragColor")
        for preset, text in (("godot3", GODOT_3), ("godot3-gles2", old.replace("texture(", "texture2D("))):
            self.write("a.glsl", text)
            self.assertIn(f"`preset: {preset}`", self.sweep()["notes"][0])
            costs = self.textures()
            self.assertEqual((costs["stage=fragment"], costs["stage=fragment USE_MASK=true"]), (0.25, 0.5))
            self.assertIn("`preset: godot3`", self.sc("run", "--preset", "godot", status=2).stderr)
            self.write("a.glsl", text.replace("*=", "*= oops *"))
            self.assertEqual(self.sweep()["results"][1]["messages"][0]["line"], 13)

    def test_godot_modes_and_specializations(self) -> None:
        self.write("blur.glsl", GODOT)
        costs = self.textures()
        self.assertEqual(len(costs), 2 * 2 * 3)
        self.assertEqual([costs[f"stage=fragment mode={name}"] for name in ("one", "one USE_MASK=false", "four")],
                         [0.5, 0.25, 1.25])
        self.write("blur.glsl", GODOT.replace("#CODE : FRAGMENT", "#ifndef USE_MASK\nneeds_another;\n#endif"))
        self.assertEqual([r["permutation"] for r in self.sweep()["results"] if r["status"] == "unsupported"],
                         [f"stage=fragment mode={mode} USE_MASK=false" for mode in ("four", "one")])
        self.write("blur.glsl", GODOT)
        self.write("shadercost.yml", "shaders: [{preset: godot, variants: [{USE_MASK: ~}]}]\n")
        self.assertEqual([cost for name, cost in self.textures().items() if "fragment" in name], [1, 0.25])
        self.write("blur.glsl", GODOT.replace("uv + float(i)", "oops").replace("\n", "\r\n").encode())
        self.assertEqual(self.first_error(), ("blur.glsl", 22))

    def test_bgfx(self) -> None:
        self.write_bgfx()
        flags = ("--preset", "bgfx", "-I", "bgfx/src", "game")
        self.assertEqual([(r["stage"], r["status"]) for r in self.sweep(*flags)["results"]], [("fragment", "ok"), ("vertex", "ok")])
        self.write("game/fs_quad.sc", (self.dir / "game/fs_quad.sc").read_text().replace("* u_tint", "* oops"))
        self.assertEqual(self.first_error(*flags), ("game/fs_quad.sc", 6))

    def test_other_compilers_are_run_with_their_debug_flags(self) -> None:
        """Each tool here is a script that notes its arguments, and writes a module that glslang made."""
        self.write_hlsl()
        self.write("a.slang", '[shader("fragment")] float4 main() : SV_Target { return 1; }\n')
        self.write("a.rgen", '[shader("raygeneration")] void main() {}\n')
        self.write("a.wgsl", "@fragment fn main() {}\n")
        self.write("bevy.wgsl", "#import lights\n@fragment fn main() {}\n")
        self.write("lib.wgsl", "fn one() -> f32 { return 1.0; }\n")
        module = self.write("../module.frag", "#version 450\nlayout(location = 0) out vec4 o;\nvoid main() { o = vec4(1); }\n")
        for tool, wanted, skipped in (
                ("dxc", "-fspv-target-env=vulkan1.1 -fspv-debug=line -T ps_6_2 -E Streak -DA=1 -I . -Fo shadercost-output fx/streak.hlsl", []),
                ("slangc", "a.slang -target spirv -g2 -fvk-use-entrypoint-name -DA=1 -I . -o shadercost-output.spv", []),
                ("naga", "--input-kind wgsl --generate-debug-symbols a.wgsl shadercost-output.spv", ["bevy.wgsl"])):
            self.write(f"../bin/{tool}", f"""#!/bin/sh
                echo "$@" >> {self.top}/calls; test {tool} != dxc -o -f fx/lib/taps.hlsli -o -f a.rgen || exit 1
                for word; do case $word in shadercost-output*) glslangValidator -V {module} -o $word;; esac; done
                """).chmod(0o755)
            results = self.sweep("--preset", tool, "-DA", env={"PATH": f"{self.top}/bin:{self.env['PATH']}"})
            self.assertIn(wanted + "\n", (self.top / "calls").read_text())
            self.assertEqual({r["status"] for r in results["results"]}, {"ok"})
            self.assertEqual([s["path"] for s in results["skipped"]], skipped)
        self.assertIn("-fspv-target-env=vulkan1.2 -fspv-debug=line -T lib_6_3 ", (self.top / "calls").read_text())

    def test_wgsl_with_imports_is_counted_with_the_way_to_cost_it(self) -> None:
        self.write("a.wgsl", "#import lights::sun\n@fragment fn main() {}\n")
        self.write("b.wesl", "import lights::sun;\n@fragment fn main() {}\n")
        self.write("c.wesl", "@fragment fn main() { lights::sun(); }\n")
        for flags in ((), ("--preset", "naga")):
            self.assertEqual(self.sc("run", *flags, status=2).stderr.count("`preset: bevy`"), 3)

    def test_hlsl_may_swizzle_a_whole_number(self) -> None:
        self.write("a.hlsl", "float4 main(float4 v0 : A) : SV_Target { return v0.xxxx + 1.xxxx * 0.5.xxxx; }\n")
        self.assertEqual([r["status"] for r in self.sweep("--preset", "hlsl")["results"]], ["ok"])

    def test_with_no_config_each_language_is_counted_with_its_preset(self) -> None:
        self.write_hlsl()
        self.write_bgfx()
        self.write("a.wgsl", "@fragment fn main() {}\n")
        self.write("a.slang", '[shader("fragment")] float4 main() : SV_Target { return 1; }\n')
        said = self.sc("run", status=2).stderr
        for name, preset in (("streak.hlsl", "hlsl"), ("a.wgsl", "naga"), ("a.slang", "slangc"), ("fs_quad.sc", "bgfx")):
            self.assertRegex(said, f"{name}: skipped: .*`preset: {preset}`")
        self.write("shadercost.yml", "shaders: [{preset: hsls}]\n")
        self.assertIn('shadercost.yml:1:20: unknown preset "hsls"', self.sc("run", status=2).stderr)

    def test_glsl_may_use_hlsls_words_as_names(self) -> None:
        self.write("a.frag", "uniform lowp vec4 cbuffer, SV_Target; void main() { gl_FragColor = cbuffer.x > 0.0 ? cbuffer : SV_Target; }\n")
        self.assertEqual([r["status"] for r in self.sweep()["results"]], ["ok"])

    def test_init_writes_the_presets(self) -> None:
        self.write_hlsl()
        self.write_bgfx()
        self.write("toys/toy.glsl", TOY)
        self.write("fx/plain.frag", "void main() { gl_FragColor = vec4(1.0); }\n")
        self.sc("init", "--core", "Mali-G78")
        config = (self.dir / "shadercost.yml").read_text()
        self.assertIn("- root: game\n    preset: bgfx\n    include_dirs:\n      - bgfx/src\n", config)
        results = self.results("run")
        self.assertEqual(([r["status"] for r in results["results"]], results["skipped"]), (["ok"] * 7, []))
        shutil.rmtree(self.dir / "fx")
        self.sc("init", "--force")
        self.assertEqual((self.dir / "shadercost.yml").read_text().count("- root:"), 2)

    def test_names_that_hint_at_a_stage(self) -> None:
        for name in ("a.fragment.glsl", "b_fs.glsl", "fs_c.glsl", "dFS.glsl", "e-frag.glsl", "fragmentShader.glsl"):
            self.write(name, GLSL)
        self.write("f_vs.glsl", "attribute vec4 p;\nvoid main() { gl_Position = p; }\n")
        self.write("lib_fs.glsl", "float one() { return 1.0; }\n")
        self.write("vertex_colours.glsl", GLSL)
        results = self.sweep()
        self.assertEqual(sorted(r["stage"] for r in results["results"]), ["fragment"] * 6 + ["vertex"])
        self.assertEqual([s["path"] for s in results["skipped"]], ["vertex_colours.glsl"])

    def test_stage_marks_in_an_include(self) -> None:
        self.write("once.inc", "#pragma once\n#pragma parameter step_09 \"★ Step\" 09 0 1\nvec4 twice(vec4 v) { return v + v; }\n")
        self.write("start.inc", '#pragma stage vertex\n#include "once.inc"\nlayout(location = 0) in vec4 p;\n'
                                "void main() { gl_Position = twice(p); }\n#pragma stage fragment\n")
        text = '#version 450\n#include "start.inc"\n#include "once.inc"\nlayout(location = 0) out vec4 o;\nvoid main() { o = %s; }\n'
        self.write("pass.slang", text % "twice(gl_FragCoord)")
        self.assertEqual(list(self.textures()), ["stage=fragment", "stage=vertex"])
        self.write("pass.slang", text % "p")
        self.assertEqual(self.first_error(), ("pass.slang", 5))

    def test_a_name_from_an_extension_that_is_not_enabled_is_free(self) -> None:
        own = "uniform float addSaturate;\nfloat NAME(vec2 v) { return v.x; }\nvoid main() { o = vec4(NAME(gl_FragCoord.xy) + addSaturate); }\n"
        for name, status in (("average", "ok"), ("textureGather", "ok"), ("length", "error")):
            self.write("a.frag", GLSL.partition("void")[0] + own.replace("NAME", name))
            self.assertEqual(self.sweep(status=None)["results"][0]["status"], status, name)

    def test_a_shader_test_file_is_a_linked_program(self) -> None:
        for content in (PROGRAM.encode(), b"\xef\xbb\xbf" + PROGRAM.replace("\n", "\r\n").encode()):
            self.write("3.shader_test", content)
            self.assertEqual([(r["stage"], r["status"]) for r in self.sweep()["results"]], [("fragment", "ok"), ("vertex", "ok")])
        self.write("3.shader_test", PROGRAM.replace("in vec4 tint; out vec4 o;", "in vec4 tint, fog; out vec4 o;").replace("o = tint", "o = fog"))
        self.assertIn(("link/mismatch", 7), [(f["rule"], f.get("line")) for f in self.sweep(status=1)["findings"]])
        self.write("3.shader_test", PROGRAM.replace("= p;", "= oops;"))
        self.assertEqual(self.first_error(), ("3.shader_test", 13))
        self.write("3.shader_test", PROGRAM + "[vertex shader]\nfloat one() { return 1.0; }\n")
        self.assertIn("several shaders", self.sweep()["results"][1]["reason"])


main()
