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
                              "call": ("error", 4), "syntax": ("error", 4), "open": ("error", 2), "test": ("error", 2),
                              "flip": ("ok",), "flip FOG=true": ("unsupported",)})
            self.assertRegex(found["flip FOG=true"]["reason"], "with FOG=true alone.*flip.wgsl:3: ")
            self.assertIn("such as TANGENTS;", found["needs"]["reason"])
            self.assertIn("such as MANY, TANGENTS;", found["both"]["reason"])
            self.assertIn("`cargo install naga-cli@^29`", found["field"]["reason"])
            compiles = len(self.linked())
        self.assertEqual(compiles, 0)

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
