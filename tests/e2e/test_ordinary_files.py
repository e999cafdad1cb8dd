"""Files as people and their tools save them, and the slips that they make."""

import codecs
import json
import os
import pty
import shutil
import subprocess

from harness import PROGRAM, ROOT, Case, main
from repository import shader

CORE = "--core", "Mali-G76"
BLUR = """#version 310 es
precision highp float;
// Gr\u00fc\u00dfe \U0001F600
uniform mediump sampler2D scene;
uniform mat4 tint;
uniform vec2 offset[9];
in vec2 uv;
out vec4 colour;
void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 9; i++) {
        sum += tint * texture(scene, uv + offset[i]);
    }
    colour = sum;
}
"""
REPORT = (ROOT / "fixtures/reports/terrain.vert.txt").read_text()
JSON_REPORT = (ROOT / "fixtures/reports/decal.frag.json").read_text()
EXCERPT = """Work registers: 24
                                A      LS       V       T    Bound
Total instruction cycles:    0.91    0.00    0.25    0.25        A
Shortest path cycles:        0.50    0.00    0.25    0.25        A
Longest path cycles:         0.91    0.00    0.25    0.25        A
"""


def as_powershell_saves(text: str, order: str = "le") -> bytes:
    return ("\ufeff" + text.replace("\n", "\r\n")).encode(f"utf-16-{order}")


def prefixed(prefix: str, text: str) -> str:
    return "".join(prefix + line for line in text.splitlines(keepends=True))


class Encodings(Case):
    def test_every_reader_takes_utf16(self) -> None:
        shutil.copytree(ROOT / "fixtures/captures", self.dir, dirs_exist_ok=True)
        self.write("shadercost.yml", "targets: [Mali-G76]\nrules: [team.yml]\n")
        self.write("team.yml", "rules: [{id: team/sum, pattern: 'sum =', message: \u00e9}]\n")
        self.write("a.frag", BLUR.replace("uniform mat4 tint;", '#include "tint.h"'))
        self.write("tint.h", "uniform mat4 tint;\n")
        self.write("b.shader_test", "[require]\nGLSL ES >= 3.10\n[fragment shader]\n" + BLUR)
        self.write("report.txt", REPORT)
        self.write("report.json", JSON_REPORT)
        self.sc("run", "-o", "results.json")
        commands = [("run",), ("import", "report.txt", "report.json"), ("report", "results.json"), ("check", "--baseline", "results.json"),
                    ("run", "--workload", "renderdoc-counters.csv", "--workload-events", "renderdoc-events.txt", "--workload-map", "map.csv"),
                    *(("capture", name) for name in ("perfetto.csv", "totals.yml", "gpulayers-frames.csv", "streamline-template.csv"))]
        texts = {path: path.read_text() for path in self.dir.iterdir()}
        for path, text in texts.items():
            path.write_text(text, newline="\r\n")
        wanted = [self.results(*command, status=None) for command in commands]
        for order in "le", "be":
            for path, text in texts.items():
                path.write_bytes(as_powershell_saves(text, order))
            for command, results in zip(commands, wanted, strict=True):
                with self.subTest(order=order, command=command):
                    self.assertEqual(self.results(*command, status=None), results)

    def test_a_pipe_of_utf16(self) -> None:
        self.write("a.frag", BLUR)
        results = self.sc("run", *CORE, "--format", "json").stdout
        piped = subprocess.run([PROGRAM, "report", "/dev/stdin", "--format", "json"], input=as_powershell_saves(results),
                               capture_output=True, env=self.env, check=True)
        self.assertEqual(json.loads(piped.stdout), json.loads(results))

    def test_fix_keeps_the_encoding(self) -> None:
        path = self.write("a.frag", BLUR)
        self.sc("fix", *CORE, "--write")
        fixed = path.read_text()
        self.assertNotEqual(fixed, BLUR)
        for order in "le", "be":
            path.write_bytes(as_powershell_saves(BLUR, order))
            self.assertIn("a.frag: is UTF-16, which git cannot patch; use --write", self.sc("fix", *CORE, status=2).stderr)
            self.sc("fix", *CORE, "--write")
            self.assertEqual(path.read_bytes(), as_powershell_saves(fixed, order))
        path.write_bytes(BLUR.encode() + b"\0")
        self.sc("fix", *CORE, "-o", "fix.patch")
        subprocess.run(["git", "apply", "fix.patch"], cwd=self.dir, env=self.env, check=True)
        self.assertEqual(path.read_bytes(), fixed.encode() + b"\0")

    def test_a_shader_may_end_in_nul(self) -> None:
        self.write("a.frag", BLUR)
        self.write("b.frag", BLUR.encode() + b"\0")
        self.write("c.frag", BLUR.encode() + b"\0\0\0\n")
        self.write("d.frag", b"\1\0\2\0")
        results = self.results("run", *CORE)
        self.assertEqual([r["variants"] for r in results["results"]], [results["results"][0]["variants"]] * 3)
        self.assertEqual([s["path"] for s in results["skipped"]], ["d.frag"])

    def test_a_shader_with_nuls_in_its_text_is_not_skipped(self) -> None:
        self.write("a.frag", BLUR.encode("utf-16-le"))
        self.write("b.frag", BLUR.encode() + "// more\r\n".encode("utf-16-le"))
        results = self.results("run", *CORE, status=1)
        self.assertEqual([r["status"] for r in results["results"]], ["error", "error"])
        self.assertIn("UTF-16 with no byte-order mark", results["results"][0]["messages"][0]["text"])

    def test_a_patch_with_a_latin1_comment_is_still_offered(self) -> None:
        self.write("a.frag", BLUR.encode().replace(b"vec4(0.0);", b"vec4(0.0); // caf\xe9"))
        found, = (f for f in self.results("run", *CORE)["findings"] if f["rule"] == "loop/hoistable-transform")
        self.assertEqual((found.get("patch"), found["patch_is_left_out"]), (None, True))
        self.assertIn("`shadercost fix` has a patch", self.sc("run", *CORE).stdout)

    def test_no_encoding_is_guessed(self) -> None:
        for content, message in ((REPORT.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
                                 (as_powershell_saves(REPORT)[:-1], "is cut short")):
            self.write("a", content)
            for command in ("import",), ("report",), ("capture", *CORE):
                self.assertIn(message, self.sc(*command, "a", status=2).stderr)


class SavedReports(Case):
    def test_quoted_reports_are_read(self) -> None:
        self.write("a.txt", REPORT)
        wanted = self.results("import", "a.txt", status=1)["results"]
        for prefix in "> ", "> > ", ">", "// ", "# ", " * ", "    ", "2026-03-14T02:00:00.1234567Z ", "\x1b[1;32m":
            with self.subTest(prefix):
                self.write("a.txt", prefixed(prefix, f"It spills now:\n```\n$ malioc terrain.vert\n{REPORT}```\n").encode())
                self.assertEqual(self.results("import", "a.txt", status=1)["results"], wanted)

    def test_a_quoted_json_report_is_read(self) -> None:
        self.write("a.txt", JSON_REPORT)
        wanted = self.results("import", "a.txt", status=None)["results"]
        for text in prefixed("> ", JSON_REPORT), f"It says:\n```json\n{JSON_REPORT.strip()}```\n":
            self.write("a.txt", text.encode())
            self.assertEqual(self.results("import", "a.txt", status=None)["results"], wanted)

    def test_several_reports_are_never_merged(self) -> None:
        banner = REPORT.splitlines()[0] + "\n"
        parts = {"vertex": REPORT, "fragment": banner + "Shader type: OpenGL ES Fragment\nMain shader\n" + EXCERPT, "excerpt": EXCERPT,
                 "position": "Position variant\n" + EXCERPT, "JSON": JSON_REPORT, "failure": banner + "ERROR: 0:1: syntax error\n"}
        for first in parts.keys() - {"failure"}:
            for second in parts:
                with self.subTest(first=first, second=second):
                    self.write("saved/a.txt", (parts[first] + parts[second]).encode())
                    self.assertRegex(self.sc("import", "saved", status=2).stderr, r"a\.txt:\d+: .* a file of its own")
        self.write("saved/a.txt", (parts["failure"].encode() + codecs.BOM_UTF8 + REPORT.encode()))
        self.assertIn("a.txt:3: a second report", self.sc("import", "saved", status=2).stderr)

    def test_other_forms_are_refused_with_their_cause(self) -> None:
        row = EXCERPT.splitlines(keepends=True)[2]
        for text, message in ((EXCERPT.replace(row, f"- {row}+ {row}"), "a.txt:3: this is a diff of two reports"),
                              ("-Work registers: 32\n+" + EXCERPT, "a.txt:2: this is a diff of two reports"),
                              (EXCERPT.replace(row, f"< {row}---\n> {row}"), "this is a diff of two reports"),
                              (EXCERPT.replace(row, f"{row.strip()} | {row}"), "this is a diff of two reports"),
                              (EXCERPT.replace("24", "[-24-]{+32+}"), "a.txt:1: this is a diff of two reports"),
                              ("<<<<<<< HEAD\nWork registers: 32\n=======\n" + EXCERPT, "a.txt:1: this is a merge conflict"),
                              ("Work registers: 32\n" + EXCERPT, "a.txt:2: a second report"),
                              (prefixed("[build] ", EXCERPT), 'a.txt:3: the report\'s lines start with "[build]"')):
            with self.subTest(text):
                self.write("saved/a.txt", text.encode())
                self.assertIn(message, self.sc("import", "saved", status=2).stderr)


class Switches(Case):
    def costs(self, body: str, settings: str, *flags: str) -> dict[str, float]:
        """The texture cycles of each permutation, where TAP takes one."""
        self.write("a.frag", "#version 450\nlayout(binding = 0) uniform sampler2D s;\nlayout(location = 0) in vec2 uv;\n"
                   "layout(location = 0) out vec4 o;\nlayout(constant_id = 0) const bool C = false;\n"
                   f"#define TAP o = texture(s, uv) + texture(s, uv.yx);\nvoid main() {{\no = vec4(1.0);\n{body}\n}}\n")
        self.write("shadercost.yml", f"targets: [Mali-G76]\nshaders: [{{root: ., {settings}}}]\n")
        return {r["permutation"]: r["variants"][0]["total"]["cycles"]["T"] for r in self.results("run", *flags)["results"]}

    def test_each_word_in_each_use(self) -> None:
        wanted = {f"X={word}": cycles for words, cycles in (("false off No", 0), ("true ON yes", 1)) for word in words.split()}
        for body in "#if X\nTAP\n#endif", "#ifdef X\nTAP\n#endif", "if (X) TAP", "#if X\n#endif\nif (X) TAP", "#ifdef X\nTAP\n#endif\n#if X\n#endif":
            with self.subTest(body):
                self.assertEqual(self.costs(body, "permutations: {X: [false, true, off, ON, No, yes]}"), wanted)

    def test_each_place_that_gives_a_value(self) -> None:
        body = "#if X\nTAP\n#endif"
        self.assertEqual(self.costs(body, "defines: {X: true}"), {"": 1})
        self.assertEqual(self.costs(body, "variants: [{X: off}, {X: on}]"), {"X=off": 0, "X=on": 1})
        self.assertEqual(self.costs(body, "defines: {X: 0}", "-DX=true"), {"": 1})
        self.assertEqual(self.costs("if (C) TAP", "spec_constants: {0: [no, yes]}"), {"constant_id0=no": 0, "constant_id0=yes": 1})
        self.assertEqual(self.costs("if (C) TAP", "api: vulkan", "-S", "0=on"), {"": 1})
        self.assertEqual(self.costs(body, "defines: {X: yes}, prepare: [sh, -c, "
                                          "'sed \"1a #define X ${1#-DX=}\" $2', sh, '{defines}', '{input}']"), {"": 1})

    def test_one_value_has_many_spellings(self) -> None:
        body, axis = "#if X\nTAP\n#endif", "permutations: {X: [false, true]}"
        self.assertEqual(self.costs(body, axis + ", exclude_permutations: [{X: True}]"), {"X=false": 0})
        self.assertEqual(self.costs(body, axis, "--permutation", "X=1"), {"X=true": 1})
        self.write("w.csv", "shader,permutation,invocations\na.frag,X=TRUE,100\na.frag,X=0,7\n")
        results = self.results("run", "--workload", "w.csv")["results"]
        self.assertEqual({r["permutation"]: r["invocations"] for r in results}, {"X=false": 7, "X=true": 100})

    def test_a_switch_that_cannot_be_off_is_refused(self) -> None:
        self.write("a.frag", "#version 310 es\n#ifdef X\nint a;\n#endif\n#if X\n#endif\nvoid main() {}\n")
        self.assertRegex(self.sc("run", *CORE, "-DX=false", status=2).stdout, r"(?s)X cannot be switched off.*a\.frag:2")

    def test_a_comparison_with_true_is_refused(self) -> None:
        self.write("a.frag", "#version 450\n#if X == true\n#endif\nvoid main() {}\n")
        self.assertRegex(self.sc("run", *CORE, "-DX=false", status=1).stdout, r"(?s)a\.frag:2.*write `#if NAME`|write `#if NAME`.*a\.frag:2")


class Checks(Case):
    def test_respelt_values_are_compared_like_with_like(self) -> None:
        shader = BLUR.replace("    colour = sum;", "#if X\n    colour = sum;\n#else\n    colour = vec4(0.0);\n#endif")
        config = "targets: [Mali-G76]\nshaders: [{root: ., permutations: {X: [0, 1]}}]\n"
        self.write("a.frag", shader)
        self.write("shadercost.yml", config)
        self.sc("check", "--baseline", "b.json", "--update")
        self.write("a.frag", shader.replace("#if X", "#if !X"))
        self.write("shadercost.yml", config.replace("0, 1", "off, on"))
        changes = self.results("check", "--baseline", "b.json", status=1)["changes"]
        self.assertEqual({c["permutation"]: c["verdict"] for c in changes}, {"X=off": "regressed", "X=on": "improved"})


class Captures(Case):
    def test_a_row_that_lacks_its_cycles_still_counts_in_a_ratio(self) -> None:
        text = (ROOT / "fixtures/captures/streamline-template.csv").read_text()
        for content in text, text.replace(",60000000,", ",,"), f"```csv\n{text}```\n":
            self.write("c.csv", content)
            metrics = self.results("capture", "c.csv", "--core", "Mali-G615")["captures"][0]["metrics"]
            self.assertAlmostEqual(metrics["arithmetic_load"], 0.4)

    def test_a_sample_with_no_value_gives_no_load(self) -> None:
        self.write("c.csv", (ROOT / "fixtures/captures/perfetto.csv").read_text().replace("6000000.000000", ""))
        self.assertIn("c.csv:3: this sample has no value", self.sc("capture", "c.csv", "--core", "Mali-G78", status=2).stderr)
        metrics = self.results("capture", "c.csv", "--core", "Mali-G78", "--from", 0.01)["captures"][0]["metrics"]
        self.assertEqual(metrics["fragment_load"], 1)


class Slips(Case):
    def test_a_config_copied_from_a_page(self) -> None:
        for text, hint in (("```yaml\njobs: 1\n```\n", "remove the ``` lines"), ("version:\u00a01\njobs: 1\n", "a no-break space")):
            self.write("shadercost.yml", text)
            self.assertIn(hint, self.sc("run", status=2).stderr)

    def test_an_include_in_the_wrong_case(self) -> None:
        self.write("lib/Noise/Value.glsl", "\n")
        self.write("a.frag", BLUR.replace("in vec2", '#include "noise/value.GLSL"\nin vec2'))
        self.assertIn('its letter case is wrong; write "Noise/Value.glsl"', self.sc("run", "a.frag", "-Ilib", *CORE, status=1).stdout)

    def test_a_path_of_the_config_in_the_wrong_case(self) -> None:
        self.write("Shaders/a.frag", BLUR)
        self.write("Shaders/head.glsl", "\n")
        for group, spelt in ("root: shaders", "Shaders"), ("root: Shaders, prelude: [shaders/Head.glsl]", "Shaders/head.glsl"):
            self.write("shadercost.yml", f"shaders: [{{{group}}}]\n")
            self.assertIn(f'its letter case is wrong; the disk has "{spelt}"', self.sc("run", *CORE, status=2).stderr)

    def test_a_comment_that_nearly_speaks_to_us(self) -> None:
        self.write("a.frag", BLUR.replace("in vec2 uv;", "in vec2 uv; // shadercost: ingore loop/hoistable-transform"))
        self.assertIn('a.frag:7: this comment has no effect: unknown word "ingore" after `shadercost:`; did you mean "ignore"?',
                      " ".join(self.sc("run", *CORE).stdout.split()))

    def test_text_direction_controls_do_not_reach_the_terminal(self) -> None:
        name = "a\u202e\u200f.frag"
        self.write(name, BLUR.replace("offset[i]);", "offset[i]); // \u2066\u202e"))
        for command in ("run", "-v"), ("explain", name), ("diff", name, name), *(("run", "--format", f) for f in ("github", "json", "sarif", "gitlab")), ("fix", "--write"):
            with self.subTest(command[0]):
                done = self.sc(*command, *CORE)
                self.assertIn(".frag", done.stdout + done.stderr)
                self.assertNotRegex(done.stdout + done.stderr, "[\u200f\u202e\u2066]")

    def test_source_is_escaped_on_a_terminal_only(self) -> None:
        self.write("a\u202e.frag", BLUR.replace("offset[i]);", "offset[i]); // \u202e"))
        for command in ("expand", "a\u202e.frag"), ("fix", *CORE):
            self.assertIn("// \u202e", self.sc(*command).stdout)
            screen, terminal = pty.openpty()
            subprocess.run([PROGRAM, *command], stdout=terminal, stderr=subprocess.DEVNULL, cwd=self.dir, env=self.env, check=True)
            os.close(terminal)
            with open(screen, "rb", buffering=0) as shown:
                self.assertIn(b"// \\u202e", shown.read(65536))
        self.sc("run", *CORE, "-o", "r.json")
        request = self.sc("post", "r.json", "--to", "webhook", "--when", "always", "--dry-run").stdout
        self.assertIn("a\\u202e.frag", request)
        self.assertNotIn("\u202e", request)

    def test_prose_and_old_comments_assume_nothing(self) -> None:
        shader = BLUR.replace("i < 9", "i < n").replace("in vec2 uv;", "in vec2 uv;\nuniform int n;\nCOMMENT")
        for comment, kind in (("// shadercost: assume n = 8", "exact"), ("/* up to eight\n * shadercost: assume n = 8 */", "exact"),
                              ("// // shadercost: assume n = 8", "run_time"), ("// int m; // shadercost: assume n = 8", "run_time"),
                              ("// TODO ask why shadercost: assume n in the docs fails", "run_time")):
            self.write("a.frag", shader.replace("COMMENT", comment))
            self.assertEqual(self.results("run", *CORE)["results"][0]["loops"][0]["kind"], kind, comment)

    def test_a_refused_fix_writes_no_patch(self) -> None:
        self.write("a.frag", BLUR).chmod(0o444)
        self.assertIn("nothing was written", self.sc("fix", *CORE, "--write", "-o", "p.patch", status=2).stderr)
        self.assertFalse((self.dir / "p.patch").exists())

    def test_results_are_no_frame(self) -> None:
        self.write("a.frag", BLUR)
        self.sc("run", *CORE, "-o", "r.json")
        self.assertIn("r.json: this is a results file", self.sc("frame", "r.json", "-o", "frame", status=2).stderr)

    def test_a_dry_run_says_what_it_would_do(self) -> None:
        self.write("a.frag", BLUR)
        self.sc("run", *CORE, "-o", "r.json")
        for service, phrase in ("slack", "would post the message"), ("webhook", "would send the summary"):
            self.assertIn(f"(dry run): {phrase}", self.sc("post", "r.json", "--to", service, "--when", "always", "--dry-run").stderr)


class TypedOnWindows(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("s/a.frag", shader())
        self.write("s/Debug/d.frag", shader())

    def run_with(self, config: str, *args: str, status: int = 0) -> str:
        self.write("shadercost.yml", "targets: [Mali-G76]\n" + config)
        done = self.sc("run", *args, status=status)
        return done.stdout + done.stderr

    def test_a_history_in_the_wrong_case(self) -> None:
        self.write("db/keep", "")
        self.run_with("history: DB/h.db", "-o", "r.json")
        self.assertIn('its letter case is wrong; the disk has "db"', self.sc("history", "add", "r.json", status=2).stderr)
        self.sc("history", "add", "r.json", "--history", "db/h.db")
        self.assertIn('the disk has "db/h.db"', self.sc("history", "show", status=2).stderr)

    def test_globs_in_the_wrong_case(self) -> None:
        hint = 'matches nothing: its letter case is wrong; the disk has "Debug/d.frag"'
        self.assertIn(hint, self.run_with("shaders: [{root: s, exclude: [debug]}]"))
        self.assertIn(hint, self.run_with("shaders: [{root: s, include: ['debug/*.FRAG']}]", status=2))
        self.assertNotIn("letter case", self.run_with("shaders: [{root: s, exclude: [Debug, absent]}]"))

    def test_an_include_that_ends_in_a_dot_or_a_space(self) -> None:
        self.write("s/lib/x.glsl", "\n")
        for name in "lib/x.glsl.", "lib/x.glsl ", "lib./x.glsl":
            self.write("s/a.frag", shader(head=f'#include "{name}"'))
            self.assertRegex(self.run_with("shaders: [{root: s}]", status=1), r'a\s+dot\s+or\s+a\s+space;\s+write\s+"lib/x.glsl"')

    def test_a_path_in_double_quotes(self) -> None:
        for config in (r'malioc: "C:\Program Files\Arm\malioc.exe"', r'malioc: "C:\Users\me"', r'malioc: "C:\tools\arm"',
                       r'shaders: [{root: "s\textures\new"}]', r'shaders: [{include_dirs: ["s\Lib"]}]'):
            self.assertRegex(self.run_with(config, status=2), r"shadercost.yml:2:\d+: .*put a Windows path in single quotes")

    def test_an_output_that_names_a_folder(self) -> None:
        self.assertIn("this names a folder", self.run_with("", "--format", "html", "-o", "out/", status=2))
        self.assertFalse((self.dir / "out").exists())


if __name__ == "__main__":
    main()
