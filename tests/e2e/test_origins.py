"""Messages, findings and line costs name the author's file and line, through whatever generated the shader."""

import os
import subprocess
import unittest

from harness import PROGRAM, UNDER_WINE, Case, main

LIT = """#version 450
#extension GL_GOOGLE_include_directive : require
layout(location = 0) in vec3 tint;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Light { vec3 sun; };
#include "gamma.glsl"
void main() {
    float shade = normalize(sun).z;
    colour = vec4(linear(tint) * shade, 1.0);
}
"""
GAMMA = "vec3 linear(vec3 c) {\n    return pow(c, vec3(2.2));\n}\n"
HEAD = "#version 300 es\nprecision highp float;\nin vec4 v; out vec4 o;\n"
WAVE = "void main() {\n    o = sin(v);\n}\n"

WGSL = """@fragment fn main(@location(0) uv: vec2f,
                  @location(1) k: f32) -> @location(0) vec2f {
    let a = sin(uv + k);
    let n = a.x * a.y;
    let b = cos(a + n);
    let c = exp(b - n);
    var d = log(c / n);
    let m = sin(d.x) + 1.0;
    d = sqrt(d + m);
    return d;
}
"""
# As naga 22 and 30 place it: a statement that makes a vector of a name has the line of that name's declaration.
NAGA_MODULE = """OpCapability Shader
%std = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %uv_in %k_in %out
OpExecutionMode %main OriginUpperLeft
%file = OpString "a.wgsl"
OpSource Unknown 0 %file "TEXT"
OpDecorate %uv_in Location 0 OpDecorate %k_in Location 1 OpDecorate %out Location 0
%void = OpTypeVoid %signature = OpTypeFunction %void %f = OpTypeFloat 32 %v = OpTypeVector %f 2 %one = OpConstant %f 1
%v_in = OpTypePointer Input %v %f_in = OpTypePointer Input %f %v_out = OpTypePointer Output %v %v_var = OpTypePointer Function %v
%uv_in = OpVariable %v_in Input %k_in = OpVariable %f_in Input %out = OpVariable %v_out Output
%main = OpFunction %void None %signature %start = OpLabel
%d = OpVariable %v_var Function %uv = OpLoad %v %uv_in %k = OpLoad %f %k_in
OpLine %file 2 32 %1 = OpCompositeConstruct %v %k %k %2 = OpFAdd %v %uv %1 %a = OpExtInst %v %std Sin %2
OpLine %file 4 13 %3 = OpCompositeExtract %f %a 0 %4 = OpCompositeExtract %f %a 1 %n = OpFMul %f %3 %4
OpLine %file 4 13 %5 = OpCompositeConstruct %v %n %n %6 = OpFAdd %v %a %5 %b = OpExtInst %v %std Cos %6
OpLine %file 4 13 %7 = OpCompositeConstruct %v %n %n %8 = OpFSub %v %b %7 %c = OpExtInst %v %std Exp %8
OpLine %file 4 13 %9 = OpCompositeConstruct %v %n %n %10 = OpFDiv %v %c %9 %11 = OpExtInst %v %std Log %10
OpLine %file 7 5 OpStore %d %11
OpLine %file 8 13 %12 = OpLoad %v %d %13 = OpCompositeExtract %f %12 0 %14 = OpExtInst %f %std Sin %13
OpLine %file 8 13 %m = OpFAdd %f %14 %one
OpLine %file 8 13 %15 = OpLoad %v %d %16 = OpCompositeConstruct %v %m %m %17 = OpFAdd %v %15 %16 %18 = OpExtInst %v %std Sqrt %17
OpLine %file 9 5 OpStore %d %18
OpLine %file 1 1 %19 = OpLoad %v %d OpStore %out %19
OpReturn OpFunctionEnd
"""


class Origins(Case):
    def explain(self, name: str, *args: str) -> dict:
        return self.results("explain", name, "--core", "Mali-G78", *args, status=None)

    def costliest(self, name: str) -> tuple[str, int, str]:
        """The file, line and text of the most arithmetic."""
        results = self.explain(name)
        line = max(results["listings"][0]["lines"], key=lambda each: each["cycles"].get("A", 0))
        path = line.get("path", name)
        text = next(source["text"] for source in results["sources"] if source["path"] == path)
        return path, line["line"], text.split("\n")[line["line"] - 1].strip()

    def compile(self, *flags: str) -> None:
        self.write("src/lit.frag", LIT)
        self.write("src/gamma.glsl", GAMMA)
        subprocess.run(["glslangValidator", "-V", *flags, "src/lit.frag", "-o", "lit.spv"], cwd=self.dir, check=True,
                       capture_output=True)

    def first_error(self, name: str) -> tuple[str, int]:
        message = self.results("run", name, "--core", "Mali-G78", status=1)["results"][0]["messages"][0]
        return message["path"], message["line"]

    def test_both_kinds_of_debug_information(self) -> None:
        for flags in (["-g"], ["-gVS"], ["-g", "--target-env", "vulkan1.2"]):
            with self.subTest(flags):
                self.compile(*flags)
                finding = next(f for f in self.explain("lit.spv")["findings"] if f["rule"] == "math/uniform-only")
                self.assertEqual((finding["path"], finding["line"]), ("src/lit.frag", 8))
                if "-g" in flags:
                    self.assertEqual(self.costliest("lit.spv"), ("src/gamma.glsl", 2, "return pow(c, vec3(2.2));"))

    def test_embedded_text_stands_in_for_a_file_that_changed_or_went(self) -> None:
        self.compile("-g")
        self.write("src/gamma.glsl", "// newer\n" + GAMMA)
        self.assertEqual(self.costliest("lit.spv"), ("src/gamma.glsl (in lit.spv)", 2, "return pow(c, vec3(2.2));"))
        (self.dir / "src/gamma.glsl").unlink()
        self.assertEqual(self.costliest("lit.spv"), ("src/gamma.glsl", 2, "return pow(c, vec3(2.2));"))

    def test_a_module_in_another_folder_names_its_source_where_that_is(self) -> None:
        for top in ("", "game/"):
            with self.subTest(top):
                self.compile("-g")
                module = f"{top}out/a.spv"
                self.write(module, (self.dir / "lit.spv").read_bytes())
                (self.dir / "src/gamma.glsl").unlink()
                self.assertEqual(self.costliest(module)[:2], ("src/gamma.glsl", 2))
                self.write(f"{top}src/gamma.glsl", GAMMA)
                self.assertEqual(self.costliest(module)[:2], (f"{top}src/gamma.glsl", 2))
                self.write(f"{top}src/gamma.glsl", "// newer\n" + GAMMA)
                self.assertEqual(self.costliest(module)[:2], (f"{top}src/gamma.glsl (in {module})", 2))

    def test_a_module_with_no_lines_is_listed_by_instruction_and_invents_none(self) -> None:
        self.compile()
        path, _, text = self.costliest("lit.spv")
        self.assertEqual(path, "lit.spv (disassembled)")
        self.assertIn(" Pow ", text)
        self.assertEqual({(f["path"], f.get("line")) for f in self.explain("lit.spv")["findings"]}, {("lit.spv", None)})

    def write_naga_module(self, text: str) -> None:
        self.write("a.wgsl", text)
        module = subprocess.check_output(["spirv-as", "--target-env", "vulkan1.0", "-o", "-", "-"],
                                         input=NAGA_MODULE.replace("TEXT", text).encode())
        self.write("a.spv", module[:8] + (28).to_bytes(4, "little") + module[12:])

    def test_what_naga_places_at_a_declaration_goes_to_the_statement_or_to_no_line(self) -> None:
        def costed_lines() -> list[int]:
            lines = self.explain("a.spv")["listings"][0]["lines"]
            return [line["line"] for line in lines if line.get("path") == "a.wgsl" and line["cycles"].get("A", 0) > 0.05]

        self.write_naga_module(WGSL)
        self.assertEqual(costed_lines(), [3, 5, 6, 7, 8, 9])
        self.write_naga_module(WGSL.replace("cos(a + n)", "cos(a + other_name)"))
        self.assertEqual(costed_lines(), [3, 7, 8, 9])

    def test_advice_on_precision_is_in_wgsls_words(self) -> None:
        self.write("a.frag", "#version 450\nlayout(location = 0) in vec4 tint;\nlayout(location = 0) out vec4 colour;\n"
                             "void main() { colour = tint; }\n")
        subprocess.run(["glslangValidator", "-V", "a.frag", "-o", "glsl.spv"], cwd=self.dir, check=True, capture_output=True)
        module = (self.dir / "glsl.spv").read_bytes()
        self.write("wgsl.spv", module[:8] + (28).to_bytes(4, "little") + module[12:])
        for name, advice in (("glsl.spv", "declare the colours mediump"), ("wgsl.spv", "`enable f16;`")):
            self.assertIn(advice, self.sc("run", name, "--core", "Mali-G78", "--verbose").stdout)

    @unittest.skipIf(UNDER_WINE, "it needs a terminal")
    def test_expand_shows_a_terminal_a_module_as_assembly(self) -> None:
        self.write_naga_module(WGSL)
        ours, theirs = os.openpty()
        subprocess.run([PROGRAM, "expand", "a.spv"], cwd=self.dir, env=self.env, stdout=theirs, check=True, timeout=60)
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            self.assertIn(b"OpEntryPoint Fragment", terminal.read(4096))

    def test_line_directives(self) -> None:
        self.write("lib/wave.src", "//\n" * 39 + WAVE)
        for directive, path, line in (('#line 40 "lib/wave.src"', "lib/wave.src", 41),
                                      ('# 40 "lib/wave.src" 2', "lib/wave.src", 41),
                                      (r'#line 40 "C:\\build\\lib\\wave.src"', "lib/wave.src", 41),
                                      ('#line 40 "gone.src"', "gone.src", 41),
                                      ("#line 40 7", "a.frag (source 7)", 41),
                                      ("#line 5", "a.frag", 6),
                                      ("#line START", "a.frag", 6),
                                      ("#line 200000000", "a.frag", 6)):
            with self.subTest(directive):
                self.write("a.frag", f"{HEAD}{directive}\n{WAVE}")
                self.assertEqual(self.costliest("a.frag"), (path, line, "o = sin(v);"))
        self.write("a.frag", f"#version 120\n#line 40 1\n{WAVE}")
        self.assertEqual(self.first_error("a.frag"), ("a.frag (source 1)", 42))

    def test_a_line_directive_counts_only_in_the_branch_that_is_taken(self) -> None:
        for head, place in (('#if 0\n#line 40 "gone.src"\n#endif\n', ("a.frag", 8)),
                            ('#line 10 "gone.src"\n#ifdef NO\n#line 40\n#endif\n', ("gone.src", 14)),
                            ('#ifdef GL_ES\n#line 40 "gone.src"\n#else\n#line 90 "other.src"\n#endif\n', ("gone.src", 44)),
                            ('#line 10 "gone.src"\n#ifdef GL_EXT_any\n#line 40\n#endif\n', ("a.frag", 9)),
                            ('#include "marks.inc"\n#pragma stage vertex\n#line 40 "gone.src"\n#pragma stage fragment\n', ("a.frag", 9))):
            with self.subTest(head):
                self.write("marks.inc", "#pragma stage fragment\n")
                self.write("a.frag", HEAD + head + WAVE.replace("sin", "oops"))
                self.assertEqual(self.first_error("a.frag"), place)

    def test_each_permutation_follows_its_own_line_directives(self) -> None:
        head = '#if A\n#line 40 "one.src"\n#endif\n'
        self.write("a.frag", HEAD + head + WAVE.replace("sin", "oops"))
        self.write("b.hlsl", head + "float4 main() : SV_Target {\n    return oops;\n}\n")
        self.write("shadercost.yml", "shaders:\n- {root: a.frag, permutations: {A: [0, 1]}}\n"
                                     "- {root: b.hlsl, preset: hlsl, permutations: {A: [0, 1]}}\n")
        messages = [result["messages"][0] for result in self.results("run", "--core", "Mali-G78", status=1)["results"]]
        self.assertEqual([(message["path"].split()[0], message["line"]) for message in messages],
                         [("a.frag", 8), ("one.src", 42), ("b.hlsl", 5), ("one.src", 42)])

    def test_a_line_directive_shows_no_file_outside_the_roots_and_gets_no_patch(self) -> None:
        self.write("shadercost.yml", "shaders: [s]\n")
        secret = self.write("private/key.txt", "hunter2\n" * 9)
        for name in (secret, "../private/key.txt"):
            self.write("s/a.frag", f'#version 300 es\n#line 1 "{name}"\n{HEAD.partition("es")[2]}void main() {{ o = v; }}\n')
            results = self.explain("s/a.frag")
            self.assertEqual(results["findings"][0]["path"], "private/key.txt (in s/a.frag)")
            self.assertNotIn("hunter2", str(results))
            self.assertNotIn("+++", self.sc("fix", status=None).stdout)

    def test_two_inputs_that_name_one_absent_file_keep_their_own_text(self) -> None:
        for name in ("sin", "cos"):
            self.write(f"{name}.frag", f'{HEAD}#line 1 "gone.src"\n{WAVE.replace("sin", name)}')
        self.sc("run", "--core", "Mali-G78", "--report", "html=page.html", "--report", "json=all.json", status=None)
        self.assertIn('"gone.src (in sin.frag)"', (self.dir / "all.json").read_text())

    def test_what_a_command_copies_keeps_its_lines_and_the_rest_is_listed_as_generated(self) -> None:
        self.write("head.txt", HEAD)
        self.write("a.in", WAVE.replace("\n", "\r\n").encode())
        config = "shaders: [{root: a.in, stage: fragment, prepare: %s}]\n"
        self.write("shadercost.yml", config % '[cat, head.txt, "{input}"]')
        self.assertEqual(self.costliest("a.in"), ("a.in", 2, "o = sin(v);"))
        self.write("shadercost.yml", config % '[sed, s/sin/cos/, head.txt, "{input}"]')
        self.assertEqual(self.costliest("a.in")[::2], ("a.in (generated)", "o = cos(v);"))
        self.write("shadercost.yml", config % '[sed, s/sin/oops/, head.txt, "{input}"]')
        self.assertEqual(self.first_error("a.in"), ("a.in", None))

    def test_a_command_that_fails_names_its_line(self) -> None:
        self.write("shadercost.yml", 'shaders: [{root: a.in, stage: fragment, prepare: [sh, fail.sh]}]\n')
        self.write("a.in", WAVE)
        self.write("fail.sh", "echo 'a.in:1:1: warning: odd'; echo 'data.in:9: error: no'; echo 'a.in(2,7): here'; exit 1\n")
        self.assertEqual(self.first_error("a.in"), ("a.in", 2))

    def test_a_command_may_colour_its_error_and_leave_out_the_folder(self) -> None:
        self.write("shadercost.yml", 'shaders: [{root: s/a.in, stage: fragment, prepare: [sh, fail.sh]}]\n')
        self.write("s/a.in", WAVE)
        for named, line in (("a.in", 2), ("other/a.in", None)):
            self.write("fail.sh", f"printf '\\033[1merror\\033[0m: no\\n\\033[34m{named}:2:7'; exit 1\n")
            self.assertEqual(self.first_error("s/a.in"), ("s/a.in", line))
        self.assertIn("error: no\n", self.results("run", status=1)["results"][0]["reason"])

    def test_check_blames_the_changed_line_of_hlsl(self) -> None:
        text = "float4 main(float4 v : COLOR) : SV_Target\n{\n    float4 c = v * v;\n    return c;\n}\n"
        command = '[glslangValidator, -V, -D, -g, -S, frag, -e, main, "{input}", -o, "{output}"]'
        for settings in ("preset: hlsl", f'include: "*.hlsl", stage: fragment, prepare: {command}'):
            with self.subTest(settings):
                self.write("shadercost.yml", f"targets: [Mali-G78]\nshaders: [{{{settings}}}]\n")
                self.write("a.hlsl", text)
                for words in ("init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm base"):
                    subprocess.run(["git", *words.split()], cwd=self.dir, env=self.env, check=True)
                self.write("a.hlsl", text.replace("v * v", "pow(sin(v), cos(v))"))
                change = self.results("check", "--base", "HEAD", status=1)["changes"][0]
                self.assertEqual([line["line"] for line in change["lines"]], [3])


main()
