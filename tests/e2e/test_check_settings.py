"""`check`: a change that loosens the gate, what trailers then accept, and what a failed run leaves behind."""

import json

from harness import STAND_IN, main
from repository import CONFIG, RepositoryCase, notices, shader, verdicts

RULES = "rules: [{id: team/no-discard, severity: error, pattern: '\\bdiscard\\b', message: no discard}]\n"
DISCARD = "if (colour.a < 0.5) discard;"
BASE, BASELINE = ("check", "--base", "main"), ("check", "--baseline", "costs.json")


def suggested(results: dict) -> str:
    advice = results["check"]["advice"][0]
    return advice[advice.index("Shadercost-Accept"):]


class SwitchedOff(RepositoryCase):
    def test_silenced_errors_fail_by_the_old_rules_with_or_without_git(self) -> None:
        self.write("shadercost.yml", CONFIG + "rules: [rules.yml]\n")
        self.write("rules.yml", RULES)
        self.write("shaders/a.frag", shader(body=DISCARD))
        self.sc(*BASELINE, "--update")
        self.branch()
        self.write("rules.yml", RULES.replace("error", "note"))
        self.write("shaders/a.frag", shader(body=DISCARD + " // shadercost: ignore team/no-discard it is old"))
        self.sc(*BASE)
        self.write("shaders/b.frag", shader("A=2", DISCARD + " // shadercost: ignore team/no-discard it is new", name="glow"))
        results = self.check(status=1)
        self.assertEqual([(finding["path"], finding["severity"]) for finding in results["findings"] if "team" in finding["rule"]],
                         [("shaders/b.frag", "error")])
        self.assertEqual(suggested(results), "Shadercost-Accept: shaders/b.frag: REASON")
        self.commit("Cut out\n\nShadercost-Accept: shaders/b.frag: leaves need it")
        self.assertIn("accepts team/no-discard in shaders/b.frag: leaves need it", notices(self.check()))
        self.write("shaders/b.frag", shader("A=2", f"{DISCARD}\n{DISCARD}", name="glow"))
        self.sc(*BASE, status=1)
        (self.dir / ".git").rename(self.top / "away")
        self.assertIn("no discard, under the settings", self.sc(*BASELINE, status=1).stdout)

    def test_an_old_finding_may_move_into_an_include(self) -> None:
        self.write("shadercost.yml", CONFIG + "rules: [rules.yml]\n")
        self.write("rules.yml", RULES)
        self.write("shaders/a.frag", shader(body=DISCARD))
        self.branch()
        self.write("shaders/cut.glsl", DISCARD + "\n")
        self.write("shaders/a.frag", shader(body='#include "cut.glsl"'))
        self.assertEqual(self.check()["findings"], [])

    def test_an_excluded_shader_that_breaks_needs_a_trailer(self) -> None:
        self.branch()
        self.write("shadercost.yml", CONFIG.replace("}]", ", exclude: [a.frag]}]"))
        self.assertEqual(verdicts(self.check()), {"shaders/a.frag": "removed"})
        self.write("shaders/a.frag", shader("error=1"))
        self.commit("Park it\n\n" + suggested(self.check(status=1)).replace("REASON", "it is half written"))
        self.write("notes.txt", "a later edit")
        self.check()

    def test_a_moved_shader_keeps_the_limits_of_its_old_name(self) -> None:
        self.write("shadercost.yml", CONFIG + "gate:\n  overrides:\n    - {paths: [shaders/debug/**], tolerance_percent: 500}\n"
                   "    - {paths: [shaders/a.frag], budget_cycles: 6.1}\n")
        self.sc(*BASELINE, "--update")
        self.branch()
        (self.dir / "shaders/a.frag").unlink()
        self.write("shaders/debug/a.frag", shader())
        self.check()
        self.write("shaders/debug/a.frag", shader("A=6.2"))
        self.assertEqual([finding["rule"] for finding in self.check(status=1)["findings"]], ["budget/cycles"])
        self.write("shaders/debug/a.frag", shader("A=12"))
        for command in BASE, BASELINE:
            self.assertEqual(verdicts(self.results(*command, status=1))["shaders/debug/a.frag"], "regressed")
        self.commit("Park it\n\n" + suggested(self.check(status=1)).replace("REASON", "only for debugging"))
        self.check()
        self.write("shaders/debug/a.frag", shader("A=20"))
        self.check(status=1)

    def test_an_update_of_some_rows_keeps_the_settings_of_the_others(self) -> None:
        self.sc(*BASELINE, "--update")
        self.write("shadercost.yml", CONFIG + "gate: {tolerance_percent: 500}\n")
        self.write("shaders/a.frag", shader("A=12"))
        self.sc(*BASELINE, "--update", "shaders/b.frag")
        self.sc(*BASELINE, status=1)
        self.sc(*BASELINE, "--update", "shaders")
        self.write("shaders/a.frag", shader("A=20"))
        self.sc(*BASELINE)

    def test_a_change_that_gives_up_malioc_is_costed_with_it(self) -> None:
        self.branch()
        self.write("shadercost.yml", CONFIG + "compiler: estimate\n")
        self.write("shaders/a.frag", shader("A=6 T=1 spill=64"))
        results = self.check(status=1)
        self.assertEqual(verdicts(results), {"shaders/a.frag": "regressed"})
        self.assertIn("the new one was used", notices(self.check(env={"MALIOC": ""})))
        self.commit("Change\n\n" + suggested(results).replace("REASON", "wanted"))
        self.check()

    def test_a_new_target_does_not_fail_what_was_broken(self) -> None:
        self.write("shaders/a.frag", shader("error=1"))
        self.branch()
        self.write("shadercost.yml", CONFIG.replace("G76]", "G76, Mali-G52]"))
        self.assertEqual({change["verdict"] for change in self.check()["changes"]}, {"unchanged"})


class MovedConfig(RepositoryCase):
    """The project starts in game/, with an old finding and limits that go by path."""

    def setUp(self) -> None:
        super().setUp()
        self.config = (CONFIG.replace("}]", ", defines: {TAPS: 2}}]") + "rules: [rules.yml]\n"
                       "gate: {overrides: [{paths: [shaders/b.frag], tolerance_percent: 100}]}\n")
        (self.dir / "shadercost.yml").unlink()
        self.write("game/shadercost.yml", self.config)
        self.write("game/rules.yml", RULES.replace("}]", ", paths: [shaders/**]}]"))
        (self.dir / "shaders").rename(self.dir / "game/shaders")
        self.write("game/shaders/a.frag", shader("A=TAPS", "colour *= float(TAPS);\n" + DISCARD))
        self.branch()

    def test_the_whole_project_moves(self) -> None:
        self.git("mv", "game", "client")
        self.dir /= "client"
        self.write("shaders/b.frag", shader("A=3", name="glow"))
        done = self.sc(*BASE, "--format", "json")
        self.assertNotIn("default core", done.stderr)
        self.assertEqual(set(verdicts(json.loads(done.stdout)).values()), {"unchanged"})
        self.write("shaders/b.frag", shader("A=6", name="glow"))
        results = self.check("--config", "shadercost.yml", status=1)
        self.assertEqual(verdicts(results), {"shaders/a.frag": "unchanged", "shaders/b.frag": "regressed"})
        self.commit("Change\n\n" + suggested(results).replace("REASON", "wanted"))
        self.check()

    def test_a_project_with_no_config_moves(self) -> None:
        self.git("checkout", "-q", "main")
        self.git("rm", "-q", "game/shadercost.yml")
        self.write("game/shaders/a.frag", shader("A=2"))
        self.commit("Do without a config")
        self.git("checkout", "-q", "-b", "move")
        self.git("mv", "game", "client")
        self.dir /= "client"
        self.write("shaders/b.frag", shader("A=6", name="glow"))
        expected = {"shaders/a.frag": "unchanged", "shaders/b.frag": "regressed"}
        self.assertEqual(verdicts(self.check("--core", "Mali-G52", "--malioc", STAND_IN, status=1)), expected)
        self.write("shadercost.yml", CONFIG)
        self.assertEqual(verdicts(self.check(status=1)), expected)

    def test_the_config_moves_alone(self) -> None:
        (self.dir / "game/shadercost.yml").unlink()
        moved = self.config.replace("root: ", "root: game/").replace("[rules", "[game/rules").replace("[shaders", "[game/shaders")
        self.write("game/rules.yml", RULES.replace("}]", ", paths: [game/shaders/**]}]"))
        self.write("shadercost.yml", moved)
        self.write("game/shaders/b.frag", shader("A=3", name="glow"))
        self.assertIn("The base's config is game/shadercost.yml", notices(self.check()))
        self.write("shadercost.yml", moved.replace("TAPS: 2", "TAPS: 8").replace("gate: {", "gate: {tolerance_percent: 900, "))
        self.assertEqual(verdicts(self.check(status=1))["game/shaders/a.frag"], "regressed")


class Trailers(RepositoryCase):
    def test_one_trailer_covers_the_whole_failure_as_of_its_commit(self) -> None:
        self.write("shadercost.yml", CONFIG + "gate: {budget_cycles: 8}\n")
        self.branch()
        self.write("shaders/a.frag", shader("A=9"))
        self.write("shaders/b.frag", shader("A=4", name="glow"))
        trailer = suggested(self.check(status=1))
        self.assertEqual(trailer, "Shadercost-Accept: shaders/{a.frag,b.frag} despite budget/cycles: REASON")
        self.commit("Change\n\n" + trailer)
        self.assertIn("gives no reason", notices(self.check(status=1)))
        self.commit("Explain\n\nShadercost-Accept: shaders/**: softer")
        self.assertEqual([finding["rule"] for finding in self.check(status=1)["findings"]], ["budget/cycles"])
        self.commit("Explain\n\n" + trailer.replace("REASON", "softer"))
        self.write("shaders/b.frag", shader("A=3", name="glow"))
        self.check()
        self.write("shaders/b.frag", shader("A=5", name="glow"))
        results = self.check(status=1)
        self.assertIn("accepts shaders/b.frag as it was in that commit", notices(results))
        self.assertEqual(suggested(results), "Shadercost-Accept: shaders/b.frag: REASON")

    def test_a_suggestion_survives_odd_names(self) -> None:
        names = ["shaders/my dir/a,b.frag", "shaders/my dir/{c}.frag"]
        for name in names:
            self.write(name, shader())
        self.branch()
        for name in names:
            self.write(name, shader("A=9"))
        self.commit("Change\n\n" + suggested(self.check(status=1)).replace("REASON", "wanted"))
        self.check()

    def test_what_an_earlier_change_had_accepted_does_not_fail_the_next(self) -> None:
        self.sc(*BASELINE, "--update")
        self.commit()
        self.write("shaders/a.frag", shader("A=9"))
        self.commit("Change\n\nShadercost-Accept: a.frag: softer")
        self.branch()
        self.sc(*BASELINE, "--base", "main")


class Rows(RepositoryCase):
    def test_the_costliest_new_shader_gets_a_warning(self) -> None:
        self.write("shaders/c.vert", shader("A=50", name="haze"))
        self.branch()
        for cycles, rules in (6, []), (7, ["check/costliest-new-shader"]):
            self.write("shaders/new.frag", shader(f"A={cycles}", name="fresh"))
            self.assertEqual([finding["rule"] for finding in self.check()["findings"] if "check" in finding["rule"]], rules)
        self.assertFalse(any("haze" in source for source in self.compiled()))

    def test_a_lost_early_return_gets_a_row(self) -> None:
        taps = "".join(f"colour += texture(image, tint.xy + 0.{number});" for number in range(8))
        self.write("shadercost.yml", CONFIG + "compiler: estimate\n")
        self.write("shaders/a.frag", shader(head="uniform sampler2D image;", body="if (tint.x > 0.1) return;" + taps))
        self.branch()
        self.write("shaders/a.frag", shader(head="uniform sampler2D image;", body=taps))
        self.assertRegex(self.sc(*BASE, "--format", "markdown").stdout, r"a\.frag.*unchanged.*shortest path rises")


class Incomplete(RepositoryCase):
    def read(self, name: str) -> dict:
        return json.loads((self.dir / name).read_text())

    def test_a_failed_run_replaces_its_reports(self) -> None:
        self.branch()
        for flags in ["--base", "nowhere"], ["--base", "main", "--no-such-flag"]:
            self.sc(*BASE, "--report", "json=out.json", "-o", "out.md")
            self.sc("check", *flags, "--report", "json=out.json", "-o", "out.md", status=2)
            self.assertIn("incomplete", (self.dir / "out.md").read_text())
            self.sc("report", "out.json", status=2)
            if "nowhere" in flags:
                self.assertEqual(self.read("out.json")["check"]["commit"], self.git("rev-parse", "HEAD").strip())
        self.assertIn("are incomplete", self.sc("diff", "out.json", "out.json", status=2).stderr)

    def test_it_keeps_what_was_costed_and_spares_its_inputs(self) -> None:
        self.sc(*BASELINE, "--update")
        before = self.read("costs.json")
        self.write("shadercost.yml", CONFIG.replace("Mali-G76", "{core: Mali-G76, capture: lost.csv}"))
        self.sc(*BASELINE, "--report", "json=out.json", status=2)
        self.assertEqual(self.read("costs.json"), before)
        self.assertEqual(len(self.read("out.json")["results"]), 2)
        self.assertIn("lost.csv", self.read("out.json")["incomplete"])

    def test_a_report_never_replaces_what_is_compared(self) -> None:
        self.sc(*BASELINE, "--update")
        before = self.read("costs.json")
        self.write("shaders/a.frag", shader("A=9"))
        for command in BASELINE, ("diff", "costs.json", "costs.json"):
            for flags in ("--report", "json=./costs.json"), ("-o", "costs.json"):
                self.assertIn("cannot replace it", self.sc(*command, *flags, status=2).stderr)
                self.assertEqual(self.read("costs.json"), before)

    def test_one_report_that_cannot_be_written_marks_the_others(self) -> None:
        self.sc("run", "--report", "json=out.json", "--report", "json=shadercost.yml/out.json", status=2)
        self.assertEqual(len(self.read("out.json")["results"]), 2)
        self.sc("report", "out.json", status=2)

    def test_init_names_the_compiler_that_it_found(self) -> None:
        for malioc, compiler in (STAND_IN, "malioc"), ("", "estimate"):
            self.sc("init", "--force", env={"MALIOC": malioc})
            self.assertIn(f"compiler: {compiler} ", (self.dir / "shadercost.yml").read_text())


class DroppedAndAccepted(RepositoryCase):
    """What a change drops has no row in the comparison, and is still held to its cost at the trailer's commit."""

    CONFIG = "compiler: estimate\ntargets: [Mali-G78]\ngate: {budget_cycles: 4}\nshaders: [{root: shaders, exclude: [%s]}]\n"
    SHADER = ('#version 310 es\nprecision highp float;\n#include "taps.h"\nuniform sampler2D image; in vec2 uv; out vec4 colour;\n'
              "void main() { colour = vec4(0.0); for (int i = 0; i < TAPS; i++) colour += texture(image, uv + float(i)); }\n")
    TRAILER = "\n\nShadercost-Accept: **: art asked for it"

    def setUp(self) -> None:
        super().setUp()
        self.write("shadercost.yml", self.CONFIG % "")
        self.write("shaders/old.frag", "#version 310 es\nout lowp vec4 colour;\nvoid main() { colour = vec4(1.0); }\n")
        self.branch()

    def add_excluded(self, taps: int) -> None:
        self.write("shadercost.yml", self.CONFIG % "new.frag")
        self.write("shaders/new.frag", self.SHADER)
        self.write("shaders/taps.h", f"#define TAPS {taps}\n")

    def assert_outgrown(self) -> None:
        said = self.sc("check", "--base", "main", status=1).stdout
        self.assertIn("budget/cycles", said)
        self.assertIn("accepts shaders/new.frag as it was in that commit", said)

    def test_a_shader_that_is_added_after_the_trailer(self) -> None:
        self.write("notes.md", "Nothing yet.\n")
        self.commit("Plan a blur" + self.TRAILER)
        self.add_excluded(100)
        self.commit("Add the blur")
        self.assert_outgrown()
        self.write("notes.md", "It is dear.\n")
        self.commit("Own up" + self.TRAILER)
        self.sc("check", "--base", "main")

    def test_an_include_that_is_edited_after_the_trailer(self) -> None:
        self.add_excluded(1)
        self.commit("Add a blur" + self.TRAILER)
        self.write("shaders/taps.h", "#define TAPS 100\n")
        self.commit("Widen it")
        self.assert_outgrown()

    def test_later_edits_that_add_no_cost_need_no_other_trailer(self) -> None:
        self.add_excluded(100)
        self.commit("Add a blur" + self.TRAILER)
        self.write("shaders/new.frag", self.SHADER + "// For cutscenes.\n")
        self.write("shaders/taps.h", "#define TAPS 90\n")
        self.commit("Trim it")
        self.sc("check", "--base", "main")


if __name__ == "__main__":
    main()
