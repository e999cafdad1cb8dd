"""The bevy preset, with npm's wesl, which ci/tools installs, and a stand-in for naga."""

import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import ROOT, UNDER_WINE, main
from repository import RepositoryCase

PACKAGES = Path(os.environ.get("SC_TOOLS_DIR", "/var/tmp/shadercost-tools")) / "wesl/node_modules"
NODE = shutil.which("node")

CONFIG = "compiler: estimate\ntargets: [Mali-G78]\nshaders:\n  - root: assets\n    preset: bevy\n"
LOCK = """version = 4

[[package]]
name = "bevy_glow"
version = "0.3.0"
source = "registry+https://example.invalid/index"

[[package]]
name = "naga"
version = "29.0.3"
source = "registry+https://example.invalid/index"
"""

WESL_ENGINE = """/* Bindings. /* Comments nest. */ */
@group(constants::MATERIAL_BIND_GROUP) @binding(0) var image: texture_2d<f32>;
@if(MANY) {
@group(0) @binding(2) var images: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var bilinear: sampler;
} @else {
@group(0) @binding(1) var bilinear: sampler;
}
struct Varyings {
    @if(VERTEX_UVS) @location(0) uv: vec2f,
    @if(TANGENTS) @location(1) tangent: vec4f,
}

fn tap(uv: vec2f) -> vec4f {
    return textureSample(image, bilinear, uv);
}
"""
WESL_GAME = """import bevy_glow::render::taps::{self_test, tap, Varyings};
import super::shared::HALF;

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let tap = tap(in.uv);
    @if(WIDE && !WEBGL2) {
        let more = textureSample(bevy_glow::render::taps::image, bevy_glow::render::taps::bilinear, in.uv * HALF);
    } @else {
        let more = vec4f(package::shaders::shared::HALF);
    }
    return tap + more;
}
"""

OIL_ENGINE = """#define_import_path bevy_glow::taps
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(#SLOT) var bilinear: sampler;
struct Varyings { @location(0) uv: vec2f }
fn tap(uv: vec2f) -> vec4f {
#if AVAILABLE_STORAGE_BUFFER_BINDINGS < 3
    return vec4f(1.0);
#else ifndef VERTEX_UVS
    return vec4f(2.0);
#else
    return textureSample(image, bilinear, uv);
#endif
}
"""
OIL_GAME = """#define SLOT 7
#import bevy_glow::{
    taps as glow,  // the module
    taps::{tap, Varyings}
}
#import "shaders/shared.wgsl"::HALF

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var image = tap(in.uv);
#ifdef WIDE
    image += textureSample(glow::image, bevy_glow::taps::bilinear, in.uv * HALF);
#endif
    return image;
}
"""


@unittest.skipUnless(NODE and (PACKAGES / "wesl").is_dir() and not UNDER_WINE, "Node.js or npm's wesl is absent")
class Bevy(RepositoryCase):
    def setUp(self) -> None:
        super().setUp()
        shutil.rmtree(self.dir / "shaders")
        self.write("shadercost.yml", CONFIG)
        self.write("Cargo.lock", LOCK)
        self.tools = self.top / "bin"
        self.tools.mkdir()
        (self.tools / "node").symlink_to(NODE)
        shutil.copy(ROOT / "tests/stand-in/naga", self.tools)
        self.env |= {"PATH": f"{self.tools}:{self.env['PATH']}", "NODE_PATH": str(PACKAGES),
                     "STAND_IN_LINKED": str(self.top / "linked")}
        self.crate = "../home/.cargo/registry/src/index-1/bevy_glow-0.3.0"

    def write_wesl(self, crate: str) -> None:
        self.write(f"{crate}/Cargo.toml", '[package]\nname = "bevy-glow"\n')
        self.write(f"{crate}/src/render/taps.wesl", WESL_ENGINE)
        self.write("assets/shaders/shared.wesl", "const HALF = 0.5;\n")
        self.write("assets/shaders/game.wesl", WESL_GAME)

    def linked(self) -> list[str]:
        """The texts that naga was given since the last call."""
        log = self.top / "linked"
        texts = log.read_text().split("\f")[:-1] if log.exists() else []
        log.unlink(missing_ok=True)
        return texts

    def sweep(self, *args: str, status: int | None = 0, **options) -> dict[str, dict]:
        results = self.results("run", *args, status=status, **options)["results"]
        return {f"{Path(r['shader']).stem} {r['permutation']}".strip(): r for r in results}

    def samples(self, *args: str) -> dict[str, float]:
        """A core of this kind takes a quarter of a cycle for each."""
        return {name: 4 * r["variants"][0]["total"]["cycles"]["T"] for name, r in self.sweep(*args).items()}

    def sampling_lines(self, *args: str) -> list[str]:
        """What `explain` lists beside each line that has a texture cost."""
        [listing] = self.results("explain", *args)["listings"]
        return sorted(f"{line.get('path', listing['shader'])}:{line['line']}" for line in listing["lines"] if line["cycles"].get("T"))

    def test_wesl_is_linked_with_the_crates_of_cargo_lock(self) -> None:
        self.write_wesl(self.crate)
        self.assertEqual(self.samples(), {"game": 1, "game WIDE=true": 2})
        plain = min(self.linked(), key=lambda text: text.count("textureSample"))
        self.assertIn("let tap = tap_1(in.uv);", plain)
        self.assertIn("const MATERIAL_BIND_GROUP = 3;", plain)
        self.assertRegex(plain, r"let more = vec4f\(HALF\);[^}]*return tap \+ more")
        self.assertEqual(self.sampling_lines("assets/shaders/game.wesl", "-DWIDE"),
                         ["assets/shaders/game.wesl:8", "bevy_glow-0.3.0/src/render/taps.wesl:15"])

    def test_naga_oil_is_linked_however_it_was_saved(self) -> None:
        self.write("../.engine/taps.wgsl", b"\xef\xbb\xbf" + OIL_ENGINE.replace("\n", "\r\n").encode())
        self.write("assets/shaders/shared.wgsl", "const HALF = 0.5;\n")
        self.write("assets/shaders/game.wgsl", b"\xef\xbb\xbf" + OIL_GAME.replace("\n", "\r\n").encode())
        self.write("shadercost.yml", CONFIG + "    include_dirs: [../.engine]\n    variants: [{WIDE: on}]\n")
        self.assertEqual(self.sampling_lines("assets/shaders/game.wgsl"), ["../.engine/taps.wgsl:11", "assets/shaders/game.wgsl:12"])
        text = self.linked()[0]
        self.assertIn("image += textureSample(image_1, bilinear, in.uv * HALF);", text)
        self.assertRegex(text, r"@binding\(7\)\s+var bilinear")
        self.write("assets/shaders/game.wgsl", ("// \0\n" + OIL_GAME).replace("\n", "\r").encode())
        self.write("shadercost.yml", CONFIG + "    include_dirs: [../.engine]\n    variants: [{WIDE: false, VERTEX_UVS: null}]\n")
        self.assertEqual(list(self.samples().values()), [0])
        self.assertIn("vec4f(2.0)", self.linked()[0])

    def test_a_missing_feature_is_unsupported_and_a_mistake_is_an_error(self) -> None:
        self.write_wesl(self.crate)
        (self.dir / "assets/shaders/game.wesl").unlink()
        start = "import bevy_glow::render::taps;\n\n@fragment fn f(in: taps::Varyings) -> @location(0) vec4f {\n"
        for name, body in (("needs", "return in.tangent;"), ("field", "return in.tangant;"), ("call", "return taps::tip();"),
                           ("both", "let a = taps::images[0]; return in.tangent;"), ("syntax", "return 1 +;")):
            self.write(f"assets/{name}.wesl", start + body + "\n}\n")
        self.write("assets/test.wesl", "@fragment fn f() {\n@if(true == true) return;\n}\n")
        self.write("assets/flip.wgsl", "@fragment fn f() {\n#ifdef FOG\nlet a = fog();\n#endif\n}\n")
        self.write("assets/open.wgsl", "@fragment fn f() {\n#ifdef VERTEX_UVS\n}\n")
        for _ in ("cold", "cached"):
            found = self.sweep(status=1)
            self.assertEqual({name: (r["status"], *[m["line"] for m in r.get("messages", [])]) for name, r in found.items()},
                             {"needs": ("unsupported",), "both": ("unsupported",), "field": ("error", 4),
                              "call": ("error", 4), "syntax": ("error", 4), "open": ("error", 2), "open VERTEX_UVS=false": ("error", 2),
                              "test": ("error", 2),
                              "flip": ("ok",), "flip FOG=true": ("error", 3)})
            self.assertIn("such as TANGENTS;", found["needs"]["reason"])
            self.assertIn("such as MANY, TANGENTS;", found["both"]["reason"])
            self.assertIn("`cargo install naga-cli@^29`", found["field"]["reason"])
            compiles = len(self.linked())
        self.assertEqual(compiles, 0)

    def write_shader(self, name: str, top: str, body: str) -> None:
        """`TAP` stands for a texture sample. The body starts on the line after those of `top` and one more."""
        text = f"\n{top}\n@fragment fn main() {{\n{body}\n}}\n@group(0) @binding(0) var t: texture_2d<f32>;\n"
        self.write(f"assets/{name}", text.replace("TAP", "_ = textureSample(t, t, vec2f());"))

    def outcomes(self) -> dict[str, tuple]:
        """The status of each result, and the place of its message."""
        return {name: (r["status"], *[f"{Path(m.get('path', r['shader'])).stem}:{m['line']}" for m in r.get("messages", [])])
                for name, r in self.sweep(status=None).items()}

    def test_each_branch_of_the_projects_own_code_is_costed(self) -> None:
        self.write(f"{self.crate}/src/glow.wgsl", "#define_import_path bevy_glow::glow\nfn glow() {\n#ifdef ENGINE\n#endif\n}\n")
        self.write("assets/lib.wgsl", "#define_import_path game::lib\nfn used() {\n#ifdef HQ\nbevy_glow::glow::glow();\n#endif\n}\n"
                                      "fn unused() {\n#ifdef NEVER\n#endif\n}\n")
        self.write_shader("oil.wgsl", "#import game::lib::used as f",
                          "#ifdef A\nf();\n#else ifndef VERTEX_UVS\nTAP\n#endif\n#if SHADOW_SAMPLES > 4\nTAP\n#endif\n#ifdef FIXED\n#endif")
        self.write_shader("new.wesl", "", "@if(A && !WEBGL2) {\n@if(B) TAP\n} @elif(!(C || VERTEX_UVS)) {\nTAP\n}")
        self.write("shadercost.yml", CONFIG + "    defines: {FIXED: false}\n")
        self.assertEqual(self.samples(), {"oil": 0, "oil A=true": 0, "oil A=true HQ=true": 0, "oil VERTEX_UVS=false": 1,
                                          "oil SHADOW_SAMPLES=5": 1, "new": 0, "new A=true": 0, "new A=true B=true": 1,
                                          "new VERTEX_UVS=false": 1})

    def test_in_a_set_that_is_only_tried_a_mistake_is_still_an_error(self) -> None:
        self.write_shader("syntax.wgsl", "", "#ifdef A\nlet a = ;\n#else\nlet a = 1;\n#endif")
        self.write_shader("unended.wgsl", "", "#ifndef A\nlet a = 1\n#else\nlet a = 2;\n#endif\nlet b = a;")
        self.write_shader("parts.wgsl", "", "let a = 1 +\n#ifdef A\n2\n#else ifdef VERTEX_UVS\n3\n#endif\n;")
        self.write_shader("pair.wgsl", "", "#ifdef A\nlet a = 1;\n#endif\n#ifdef B\nlet b = a;\n#endif")
        self.write_shader("off.wgsl", "", "#ifdef VERTEX_UVS\nlet a = 1;\n#endif\nlet b = a;")
        self.write_shader("value.wgsl", "", "#ifdef A\nlet a = #{COUNT};\n#endif")
        self.assertEqual({name: outcome for name, outcome in self.outcomes().items() if outcome != ("ok",)},
                         {"syntax A=true": ("error", "syntax:4"), "unended": ("error", "unended:4"),
                          "parts VERTEX_UVS=false": ("unsupported",), "pair B=true": ("unsupported",),
                          "off VERTEX_UVS=false": ("unsupported",), "value A=true": ("unsupported",)})

    def test_imports_and_defines_are_read_as_bevy_reads_them(self) -> None:
        self.write("shadercost.yml", CONFIG + "    variants: [{}]\n")
        self.write("shared/lib.wgsl", "#define_import_path game::lib\nfn f() {}\n")
        (self.dir / "assets").mkdir()
        (self.dir / "assets/linked").symlink_to("../shared")
        self.write("assets/defining.wgsl", "#define_import_path game::defining\n#define X\nfn f() {}\n")
        self.write("assets/slip.wgsl", "#define_import_path game::slip\nfn f() {}\nfn g() { ff(); }\n")
        self.write("assets/a.wesl", "fn f() {}\n")
        self.write("assets/b.wesl", "fn f() {}\n")
        for name, top, body in (("qualified.wgsl", "", "game::lib::f();"), ("link.wgsl", '#import "linked/lib.wgsl"::f', "f();"),
                                ("false.wgsl", "#define Q false", "#ifndef Q\nf();\n#endif"),
                                ("define.wgsl", "", "game::defining::f();"), ("uncalled.wgsl", "", "game::slip::f();"),
                                ("gone.wgsl", "\n#import lost::gone::f", "f();"), ("lost.wesl", "\nimport super::away;", "away::f();"),
                                ("rivals.wesl", "import super::a::f;\nimport super::b::f;", "f();"),
                                ("either.wesl", "@if(A) import super::a::f; @else import super::b::f;", "f();")):
            self.write_shader(name, top, body)
        self.write("assets/stage.wgsl", "// A slip.\n@fragmnet fn main() {}\n")
        self.assertEqual(self.outcomes(),
                         {"qualified": ("ok",), "link": ("ok",), "false": ("ok",), "either": ("ok",),
                          "define": ("error", "defining:2"), "uncalled": ("error", "slip:3"), "gone": ("error", "gone:2"),
                          "lost": ("error", "lost:2"), "rivals": ("error", "rivals:2"), "stage": ("error", "stage:2")})
        self.assertIn("slip.wgsl has no entry point", self.sc("explain", "assets/slip.wgsl", status=2).stderr)

    def test_a_def_that_no_module_reads_gets_a_note(self) -> None:
        self.write_wesl(self.crate)
        self.write("shadercost.yml", CONFIG + "    variants: [{WIDE: true, TANGENTS: true, WIDDE: true}]\n")
        notes = self.results("run")["notes"]
        self.assertEqual(re.findall(r"`variants` names (\w+), which no shader reads", " ".join(notes)), ["WIDDE"])

    def test_check_sees_an_edit_to_an_imported_module(self) -> None:
        self.write_wesl("crates/glow")
        self.write("shadercost.yml", CONFIG + "    variants: [{}]\n")
        self.branch()
        self.write("crates/glow/src/render/taps.wesl", WESL_ENGINE.replace(
            "    return textureSample(", "    let wide = textureSample(image, bilinear, uv * 2.0);\n    return wide + textureSample("))
        self.commit()
        [change] = self.check(status=1)["changes"]
        self.assertEqual((change["after"]["shader"], change["verdict"]), ("assets/shaders/game.wesl", "regressed"))

    def test_the_cache_follows_the_modules_the_lock_and_the_compiler(self) -> None:
        self.write_wesl(self.crate)
        self.write("game/shadercost.yml", CONFIG.replace("assets", "../assets") + "    variants: [{}]\n")
        self.write_wesl(self.crate.replace("0.3.0", "0.4.0"))

        def links() -> int:
            self.sweep(cwd=self.dir / "game")
            return len(self.linked())

        self.assertEqual([links(), links()], [1, 0])
        self.write("assets/shaders/shared.wesl", "const HALF = 0.25;\n")
        self.assertEqual(links(), 1)
        self.write("Cargo.lock", LOCK.replace("0.3.0", "0.4.0"))
        self.assertEqual(links(), 1)
        self.write(f"{self.crate.replace('0.3.0', '0.4.0')}/src/render/taps.wesl", WESL_ENGINE + "\n")
        self.assertEqual(links(), 1)
        os.utime(self.tools / "naga", (1, 1))
        self.assertEqual(links(), 1)

    def test_what_the_machine_lacks_is_a_failure_with_the_cure(self) -> None:
        self.write_wesl(self.crate)
        shutil.rmtree(self.dir / self.crate)
        self.write("shadercost.yml", CONFIG + "    variants: [{}]\n")
        self.assertRegex(self.sweep(status=2)["game"]["reason"], "not downloaded bevy_glow 0.3.0; run `cargo fetch`")
        (self.tools / "naga").unlink()
        self.assertRegex(self.sweep(status=2)["game"]["reason"], "naga is not in PATH; .*`cargo install naga-cli`")

    def test_init_writes_one_entry_for_all_the_wgsl(self) -> None:
        self.write_wesl(self.crate)
        self.write("assets/plain.wgsl", "@fragment fn main() {}\n")
        self.assertIn("2 shaders in assets (preset bevy)", self.sc("init", "--force", "--core", "Mali-G78").stderr)
        self.assertEqual(re.findall("preset: (.*)", (self.dir / "shadercost.yml").read_text()), ["bevy"])

    def test_the_bound_that_naga_puts_on_a_loop_is_removed(self) -> None:
        """Variable 10 is naga's. Variable 11 is an author's, of the same name and tested in the same way."""
        name = [int.from_bytes(b"loop_bound\0\0"[at:at + 4], "little") for at in (0, 4, 8)]

        def guard(variable: int) -> list[list[int]]:
            return [[61, 1, 20, variable], [170, 2, 21, 3, 20], [155, 4, 22, 21], [247, 23, 0], [250, 22, 24, 23], [248, 23],
                    [62, variable, 25]]

        given = [[5, 10, *name], [5, 11, *name], [59, 6, 10, 7], [59, 6, 11, 7], [248, 30], *guard(10), [249, 31], [8, 1, 2, 3],
                 *guard(11)]
        script = f"""import {{SpirvModule}} from {json.dumps((ROOT / "pipeline/01-discover/bevy/spirv.mjs").as_uri())};
            const module = new SpirvModule(Buffer.alloc(20));
            module.instructions = {given};
            module.removeLoopBounds();
            console.log(JSON.stringify(new SpirvModule(module.toBytes()).instructions));"""
        left = json.loads(subprocess.check_output([NODE, "--input-type=module", "-e", script]))
        self.assertEqual(left, [[5, 11, *name], [59, 6, 11, 7], [248, 30], [249, 31], [8, 1, 2, 3], *guard(11)])


if __name__ == "__main__":
    main()
