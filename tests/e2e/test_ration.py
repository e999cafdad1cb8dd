"""Which savings malioc measures. These tests count its calls."""

import json
import re

from harness import main
from repository import RepositoryCase, notices

HOIST = "loop/hoistable-transform"
CORES = ["Mali-G52", "Mali-G76", "Mali-G78"]
SHADERS = 10


def glow(number: int, before: int = 9, after: int = 4) -> str:
    """malioc gives it `before` cycles, and `after` once the transform is out of the loop."""
    return f"""#version 310 es
precision highp float;
uniform sampler2D scene;
uniform mat4 grade{number};
uniform vec2 tap[7];
in vec2 uv;
out vec4 colour;
void main() {{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 7; i++) {{
        sum += grade{number} * texture(scene, uv + tap[i]);
    }}
    colour = sum;
}}
// shadercost: assume * in [0, 1]
// stand-in: A={after} T=1
// stand-in: if=+=_grade A={before}
"""


def hoists(results: dict) -> list[dict]:
    return [finding for finding in results["findings"] if finding["rule"] == HOIST]


class Ration(RepositoryCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("shadercost.yml", f"targets: {CORES}\nshaders: [glows]\nrules: [rules.yml]\n")
        self.write("rules.yml", "rules: [{id: precision/could-be-mediump, severity: off}]\n")
        for number in range(SHADERS):
            self.write(f"glows/{number}.frag", glow(number, before=9 + number, after=7))

    def calls(self) -> int:
        """Of every kind, since the last look."""
        count = len(self.log.read_text().splitlines())
        self.log.unlink()
        return count

    def test_run_measures_what_comes_first_and_labels_the_rest(self) -> None:
        # With this version, the scale is probed too.
        self.env["STAND_IN_VERSION"] = "8.0.0"
        results = self.results("run")
        self.assertLessEqual(self.calls(), 1.1 * len(results["results"]) + 20)
        found = hoists(results)
        self.assertEqual([(finding["path"], finding.get("is_estimate", False)) for finding in found],
                         [(f"glows/{number}.frag", number < 6) for number in reversed(range(SHADERS))])
        for finding in found:
            self.assertEqual(len(finding["savings"]), len(CORES))
            for saving in finding["savings"]:
                self.assertEqual(saving["before"], 9 + int(finding["path"][6]))
                self.assertEqual(saving.get("is_estimate"), finding.get("is_estimate"))
                self.assertEqual(saving["after"] == 7, "is_estimate" not in saving)
        self.assertEqual(self.results("run"), results)
        self.assertEqual(self.calls(), 2 + len(CORES))

        self.write("results.json", json.dumps(results))
        for name in ("terminal", "markdown", "sarif", "github", "gitlab", "junit"):
            with self.subTest(name):
                text = self.sc("report", "results.json", "--format", name, "--verbose").stdout
                stated = re.findall(r"( \(estimate\))?: (\d+)\.00 -(?:>|&gt;) ", text.replace("\\", ""))
                self.assertEqual([cycles for tag, cycles in stated if bool(tag) != (int(cycles) < 15)], [])
                self.assertTrue(stated or name not in ("terminal", "sarif", "gitlab"))
        self.assertIn("has a patch for 4 findings", self.sc("report", "results.json").stdout)

    def test_a_shared_line_is_measured_in_the_shader_that_gains_most(self) -> None:
        head, _, body = glow(0).partition("precision")
        self.write("glows/common.glsl", "precision" + body)
        for number in range(SHADERS):
            self.write(f"glows/{number}.frag", f'{head}#include "common.glsl"\n// stand-in: if=+=_grade A={9 + number}\n')
        results = self.results("run")
        self.assertLessEqual(self.calls(), 1.1 * len(results["results"]) + 20)
        finding, = hoists(results)
        self.assertTrue(finding["is_estimate"])
        self.assertEqual([(saving["shader"], saving["after"], "is_estimate" in saving) for saving in finding["savings"]],
                         [("glows/9.frag", 4, False)] * len(CORES))

    def test_no_verdict_rests_on_an_estimate(self) -> None:
        """malioc sees a gain only in the shader that the estimator puts last."""
        for number in range(1, SHADERS):
            self.write(f"glows/{number}.frag", glow(number, before=20, after=20))
        for after, status in ((4, 1), (9, 0)):
            self.write("glows/0.frag", glow(0, after=after))
            found = hoists(self.results("run", "--fail-on", "warning", status=status))
            self.assertEqual([finding.get("is_estimate") for finding in found], [None] * status)

    def test_a_crash_on_a_rewrite_is_told_and_keeps_the_finding(self) -> None:
        self.write("glows/9.frag", glow(9, before=30) + "// stand-in: if=+=_texture do=crash\n")
        results = self.results("run", "glows/9.frag")
        (finding,) = hoists(results)
        self.assertEqual(finding["no_patch"], "the compiler crashed or timed out on the rewritten shader")
        self.assertIn("glows/9.frag: the compiler crashed or timed out on a rewrite, whose saving is unknown", results["notes"])
        done = self.sc("fix", status=2)
        self.assertEqual(done.stdout.count("diff --git"), SHADERS - 1)
        self.assertIn("some rewrites may be missing", done.stderr)

    def test_check_and_fix_measure_everything(self) -> None:
        self.git("add", "shadercost.yml", "rules.yml")
        self.git("commit", "-m", "Base")
        self.git("checkout", "-b", "topic")
        self.commit()
        self.assertEqual([finding.get("is_estimate") for finding in hoists(self.check())], [None] * SHADERS)
        done = self.sc("fix")
        self.assertEqual(done.stdout.count("diff --git"), SHADERS)
        self.assertNotIn("estimate", done.stderr)

    def test_a_baseline_with_estimates_fails_no_shader_that_is_as_it_was(self) -> None:
        """Its arithmetic is not the busiest unit, so the estimate is a note. malioc finds that the rewrite relieves T."""
        self.write("glows/0.frag", glow(0) + "// stand-in: if=+=_grade T=12\n")
        self.sc("run", "--output", "base.json")
        old = next(finding for finding in hoists(json.loads((self.dir / "base.json").read_text())) if finding["path"] == "glows/0.frag")
        self.assertEqual((old["severity"], old["is_estimate"]), ("note", True))
        self.sc("check", "--baseline", "base.json", "--fail-on", "warning")
        self.write("glows/0.frag", glow(0) + "// stand-in: if=+=_grade T=12\nconst int edited = 1;\n")
        self.sc("check", "--baseline", "base.json", "--fail-on", "warning", status=1)

    def check_after_edit(self, old_script: str, new_script: str, listed: str, status: int, commits: bool = True) -> str:
        """The baseline has an estimate of 0.frag's finding, at the severity `listed`. Returns the check's notices."""
        self.write("glows/0.frag", old_script)
        self.sc("run", "--output", "base.json")
        old = next(finding for finding in hoists(json.loads((self.dir / "base.json").read_text())) if finding["path"] == "glows/0.frag")
        self.assertEqual((old["severity"], old["is_estimate"]), (listed, True))
        if commits:
            self.commit()
        self.write("glows/0.frag", new_script + "const int edited = 1;\n")
        results = self.results("check", "--baseline", "base.json", "--fail-on", "warning", status=status)
        self.assertEqual(len(hoists(results)), status)
        return notices(results)

    def test_a_warning_that_the_estimate_took_for_a_note_is_old_in_an_edited_shader(self) -> None:
        text = glow(0) + "// stand-in: if=+=_grade T=12\n"
        self.assertNotIn("estimate", self.check_after_edit(text, text, "note", status=0))

    def test_an_estimated_warning_that_malioc_would_have_dropped_hides_no_new_one(self) -> None:
        self.assertNotIn("estimate", self.check_after_edit(glow(0, before=8, after=8), glow(0, before=8, after=4), "warning", status=1))

    def test_an_estimate_that_cannot_be_measured_any_more_passes_nothing(self) -> None:
        said = self.check_after_edit(glow(0, before=8, after=8), glow(0, before=8, after=4), "warning", status=1, commits=False)
        self.assertIn("only an estimate of 1 ", said)


main()
