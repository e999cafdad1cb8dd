"""Finding shaders in the trees that engines have, with the estimator."""

import shutil
import subprocess

from harness import ROOT, Case, main

FRAGMENT = "precision mediump float;\nin vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint * tint; }\n"
ES3 = "#version 310 es\n" + FRAGMENT
VULKAN = "#version 310 es\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = p; }\n"


class Discover(Case):
    def sweep(self, *args, status=0) -> dict:
        return self.results("run", "--core", "Mali-G76", *args, status=status)

    def names(self, *args, status=0) -> list[str]:
        return [f"{r['shader']} {r['permutation']}".strip() for r in self.sweep(*args, status=status)["results"]]

    def test_globs_stages_and_permutations(self):
        self.write("game/shadercost.yml", """
            shaders:
              - root: s
                exclude: [debug/**]
                stages: {.fs: fragment}
                permutations: {B: [0, 1], A: [~, 2]}
                exclude_permutations: [{A: 2, B: 0}]
            """)
        for name in ("a.FRAG", "debug/b.frag", ".hidden/c.frag", "notes.txt"):
            self.write(f"game/s/{name}", ES3)
        self.write("game/s/d.fs", ES3)
        wanted = [f"s/{name} {p}" for name in ("a.FRAG", "d.fs") for p in ("A=2 B=1", "B=0", "B=1")]
        self.assertEqual(self.names("--config", "game/shadercost.yml"), wanted)
        self.assertEqual(self.names("--config", "game/shadercost.yml", "game/s/d.fs", "-DB=1"), ["s/d.fs A=2 B=1", "s/d.fs B=1"])
        self.assertEqual(len(self.results("run", cwd=self.dir / "game/s")["results"]), 6 * 3)

    def test_no_config_and_no_shaders(self):
        self.assertIn("no shaders matched", self.sc("run", status=2).stderr)
        self.assertIn("gone.frag: no such file", self.sc("run", "gone.frag", status=2).stderr)
        self.write("a.frag", ES3)
        self.assertIn("default cores Mali-G52, Mali-G78, Mali-G715", self.sc("run", "a.frag").stderr)
        self.write("shadercost.yml", "shaders: [., shdaers]\n")
        self.assertIn('shadercost.yml:1:14: the root "shdaers" does not exist', self.sc("run", status=2).stderr)

    def test_a_missing_include_matters_only_where_it_is_active(self):
        self.write("shadercost.yml", "shaders: [{permutations: {FOG: [0, 1]}}]\n")
        self.write("a.frag", '#version 310 es\n#if FOG\n#include "fog.glsl"\n#endif\n' + FRAGMENT)
        off, on = self.sweep(status=1)["results"]
        self.assertEqual((off["status"], on["status"]), ("ok", "error"))
        self.assertEqual([(m["path"], m["line"]) for m in on["messages"]], [("a.frag", 3)])
        self.assertIn('cannot find the include "fog.glsl"', on["reason"])

    def assert_out_of_reach(self, name):
        self.write("shadercost.yml", "shaders: [s]\n")
        self.write("private/key.txt", "// hunter2\n")
        self.write("s/a.frag", f'{ES3}#include "{name}"\n')
        out = self.sc("run", "--format", "json", status=1).stdout
        self.assertIn("outside the shader roots", out)
        self.assertNotIn("hunter2", out)
        self.sweep("-I", "private")

    def test_includes_stay_within_the_roots(self):
        self.assert_out_of_reach("../private/key.txt")
        self.assert_out_of_reach(self.dir / "private/key.txt")

    def test_a_link_leads_no_include_out_of_the_roots(self):
        (self.dir / "s").mkdir()
        (self.dir / "s/link.glsl").symlink_to(self.dir / "private/key.txt")
        self.assert_out_of_reach("link.glsl")

    def test_saved_copies_cost_the_same(self):
        self.write("a.frag", ES3)
        self.write("b.frag", b"\xef\xbb\xbf" + ES3.replace("\n", "\r\n").encode())
        self.write("c.frag", b"// caf\xe9\n\n" + ES3.strip().encode())
        first, *others = self.sweep()["results"]
        self.assertEqual([r["variants"] for r in others], [first["variants"]] * 2)
        self.write("c.frag", ES3.encode("utf-16")[:-1])
        self.assertIn("UTF-16", self.sc("run", status=1).stdout)

    def test_files_that_are_no_shaders_are_counted(self):
        self.write("a.frag", ES3)
        reasons = {"mesh.geom": (b"\x01\x00\x02", "binary data"), "empty.frag": ("", "not a whole shader"),
                   "piece.comp": ("float f() { return 1.0; }", "not a whole shader"), "b.vs": (ES3, "does not tell its stage"),
                   "dx.frag": ("float4 main() : SV_TARGET { return 0; }", "HLSL")}
        for name, (content, _) in reasons.items():
            self.write(name, content)
        self.write("lib.glsl", "float f() { return 1.0; }")
        skipped = {s["path"]: s["reason"] for s in self.sweep()["skipped"]}
        self.assertEqual(skipped.keys(), reasons.keys())
        for name, (_, reason) in reasons.items():
            self.assertIn(reason, skipped[name])
        self.write("typo.frag", ES3.replace("main", "mian"))
        self.sweep(status=1)

    def test_vulkan_is_told_and_its_spirv_is_not_counted_twice(self):
        self.write("plain.vert", VULKAN)
        self.assertEqual(self.sweep()["results"][0]["api"], "opengles")
        self.write("sure.vert", VULKAN.replace("= p", "= p * float(gl_VertexIndex)"))
        for name in ("sure.vert.spv", "alone.spv"):
            subprocess.run(["glslangValidator", "-V", "sure.vert", "-o", name], cwd=self.dir, check=True, capture_output=True)
        results = self.sweep()
        self.assertEqual([(r["shader"], r["api"], r["stage"], r["status"]) for r in results["results"]],
                         [(name, "vulkan", "vertex", "ok") for name in ("alone.spv", "plain.vert", "sure.vert")])
        self.assertEqual([s["path"] for s in results["skipped"]], ["sure.vert.spv"])
        self.assertEqual(self.names("sure.vert.spv"), ["sure.vert.spv"])

    def test_prelude_and_default_version(self):
        self.write("shadercost.yml", "shaders: [{prelude: engine.glsl, default_version: 300 es}]\n")
        self.write("engine.glsl", "precision mediump float;\n#define OUT out\n")
        self.write("a.frag", "#extension GL_OES_sample_variables : enable\nOUT vec4 c;\nvoid main() { c = oops; }\n")
        message = self.sweep(status=1)["results"][0]["messages"][0]
        self.assertEqual((message["path"], message["line"]), ("a.frag", 3))
        self.assertIn("oops", message["text"])

    def test_several_stages_in_one_file(self):
        self.write("shadercost.yml", "shaders: [{stage_macros: {vertex: VERTEX, fragment: FRAGMENT}}]\n")
        vertex = "in vec4 p;\nvoid main() { gl_Position = p; }\n"
        self.write("macro.glsl", f"#version 300 es\n#if defined(VERTEX)\n{vertex}#else\n{FRAGMENT}#endif\n")
        self.write("pragma.glsl", f"#version 300 es\n#pragma stage vertex\n{vertex}#pragma stage fragment\n{FRAGMENT}oops\n")
        results = self.sweep(status=1)["results"]
        self.assertEqual([(r["permutation"], r["status"]) for r in results],
                         [("stage=fragment", "ok"), ("stage=vertex", "ok"), ("stage=fragment", "error"), ("stage=vertex", "ok")])
        self.assertEqual(results[2]["messages"][0]["line"], 10)

    def test_a_unity_dump(self):
        shutil.copytree(ROOT / "fixtures/engines/unity", self.dir, dirs_exist_ok=True)
        results = self.sweep()["results"]
        variant = "subshader=0 pass=Forward keywords=FOG+_FROST tier=1 platform=gles3"
        self.assertEqual([(r["permutation"], r["status"]) for r in results], [
            (f"{variant} stage=fragment", "ok"), (f"{variant} stage=vertex", "ok"), ("subshader=0 pass=Forward platform=vulkan", "unsupported")])
        self.assertIn("raised to 310 es", results[0]["adjustments"][0])
        dump = next(self.dir.glob("*.shader"))
        dump.write_bytes(dump.read_bytes().replace(b"texture(", b"oops(").replace(b"\n", b"\r\n"))
        line = dump.read_text().partition("oops")[0].count("\n") + 1
        self.assertEqual(self.sweep(status=1)["results"][0]["messages"][0]["line"], line)

    def test_hlsl_through_a_prepare_command(self):
        shutil.copytree(ROOT / "fixtures/engines/hlsl", self.dir, dirs_exist_ok=True)
        self.assertEqual([r["variants"][0]["longest"]["cycles"]["T"] for r in self.sweep()["results"]], [0.5, 1.5])
        self.write("streak.hlsli", "#define STRIDE oops\n")
        self.assertIn("oops", self.sweep(status=1)["results"][0]["reason"])

    def test_a_prepare_command_is_cached(self):
        self.write("shadercost.yml", 'shaders: [{include: "*.in", stage: fragment, prepare: [sh, make.sh, "{input}"]}]\n')
        self.write("make.sh", f'echo >> {self.top}/runs; cat "$1"\n')
        for text, runs in ((ES3, 1), (ES3, 1), (ES3 + "\n", 2)):
            self.write("a $(x).in", text)
            self.assertEqual(self.sweep()["results"][0]["status"], "ok")
            self.assertEqual((self.top / "runs").read_text(), "\n" * runs)

    def test_links_that_loop_or_dangle(self):
        self.write("s/a.frag", ES3)
        (self.dir / "s/loop").symlink_to(".")
        (self.dir / "s/up").symlink_to("../..")
        (self.dir / "alias").symlink_to("s")
        self.assertEqual(self.names(), ["s/a.frag"])
        (self.dir / "s/self.frag").symlink_to("self.frag")
        self.assertIn("symbolic links", self.sweep(status=2)["results"][1]["reason"])

    def test_limits_name_the_file(self):
        for number in range(120):
            self.write(f"{number}.h", f'#include "{number + 1}.h"\n')
            self.write(f"wide{number}.h", f'#include "wide{number + 1}.h"\n' * 2 * (number < 40))
        self.write("deep.frag", ES3 + '#include "0.h"\n')
        self.write("wide.frag", ES3 + '#include "wide0.h"\n')
        self.write("large.frag", b" " * (17 << 20))
        out = self.sc("run", status=2).stdout
        for text in ("99.h:1: error: includes are nested deeper than the limit of 100", "the limit of 50000", "large.frag: failed: larger than the limit of 16 MiB"):
            self.assertIn(text, out)


main()
