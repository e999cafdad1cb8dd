"""`check --base`: what fails, what is pointed out, and what a trailer accepts."""

from harness import ROOT, main
from repository import CONFIG, RepositoryCase, notices, shader, verdicts

RULES = "rules: [{id: team/no-discard, severity: error, pattern: '\\bdiscard\\b', message: no discard}]\n"
DISCARD = "if (colour.a < 0.5) discard;"


def rules_of(results: dict) -> list[str]:
    return [finding["rule"] for finding in results["findings"] if finding["severity"] == "error"]


class Statuses(RepositoryCase):
    def test_a_new_shader_fails_only_if_it_is_broken_or_spills(self) -> None:
        self.branch()
        for script, status in (("A=90", 0), ("error=1", 1), ("spill=16", 1), ("do=crash", 2)):
            self.write("shaders/new.frag", shader(script, name="fresh"))
            self.assertEqual(verdicts(self.check("--fail-on", "never", status=status)), {"shaders/new.frag": "added"})

    def test_a_shader_that_is_no_longer_measured_has_regressed(self) -> None:
        self.branch()
        self.write("shaders/a.frag", "float helper;\n")
        change, = self.check(status=1)["changes"]
        self.assertIn("skipped", change["reasons"][0])

    def test_a_rule_file_is_renamed_where_a_target_has_a_capture(self) -> None:
        config = "targets: [{core: Mali-G76, capture: forest.csv}]\nshaders: [{root: shaders}]\nrules: [%s]\n"
        self.write("forest.csv", (ROOT / "fixtures/example/captures/forest.csv").read_bytes())
        self.write("old.yml", RULES)
        self.write("shadercost.yml", config % "old.yml")
        self.branch()
        (self.dir / "old.yml").rename(self.dir / "new.yml")
        self.write("shadercost.yml", config % "new.yml")
        self.assertEqual(set(verdicts(self.check()).values()), {"unchanged"})

    def test_a_base_that_was_broken(self) -> None:
        self.write("shaders/a.frag", shader("error=1"))
        self.branch()
        self.assertEqual(self.check()["changes"], [])
        self.write("shaders/a.frag", shader("error=1", head="\n\n"))
        self.assertEqual(self.check(status=2)["changes"][0]["reasons"][0], "it does not compile, and did not before")
        self.write("shaders/a.frag", shader())
        self.assertEqual(verdicts(self.check()), {"shaders/a.frag": "improved"})

    def test_a_base_that_crashes_the_compiler_needs_a_trailer(self) -> None:
        self.write("shaders/a.frag", shader("do=crash"))
        self.branch()
        self.write("shaders/a.frag", shader())
        self.assertEqual(verdicts(self.check(status=2)), {"shaders/a.frag": "incomparable"})
        self.commit("Fix\n\nShadercost-Accept: shaders/a.frag: works round the crash")
        self.check()

    def test_the_terminal_names_units_and_the_way_out(self) -> None:
        self.branch()
        self.write("shaders/a.frag", shader("A=3 T=2"))
        self.write("shaders/b.frag", shader("A=3", name="glow"))
        text = self.sc("check", "--base", "main", status=1).stdout
        self.assertRegex(text, r"verdict .* A +LS +V +T\nregressed +shaders/b.frag.*\n"
                               r"improved +shaders/a.frag +Mali-G76 +6.00 A -> 3.00 A \(-50%\) +6.00 -> 3.00 .* 1.00 -> 2.00\n")
        self.assertIn("1 helped, 1 hurt", text)
        self.assertIn("Shadercost-Accept: shaders/b.frag: REASON", text)


class Settings(RepositoryCase):
    def test_a_define_reaches_only_shaders_that_see_it(self) -> None:
        self.write("shadercost.yml", CONFIG.replace("}]", ", defines: {TAPS: 2}}]"))
        self.write("shaders/a.frag", shader("A=TAPS", body="colour *= float(TAPS);"))
        self.branch()
        self.write("shadercost.yml", CONFIG.replace("}]", ", defines: {TAPS: 4}}]"))
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/a.frag": "regressed"})

    def test_a_new_axis_does_not_make_old_problems_new(self) -> None:
        self.write("shaders/a.frag", shader("spill=8"))
        self.branch()
        self.write("shadercost.yml", CONFIG.replace("}]", ", permutations: {FOG: [0, 1]}}]"))
        self.assertEqual({change["verdict"] for change in self.check()["changes"]}, {"unchanged"})

    def test_loosening_the_gate_is_pointed_out(self) -> None:
        self.write("shadercost.yml", CONFIG.replace("G76]", "G76, Mali-G52]"))
        self.branch()
        self.write("shaders/a.frag", shader("A=6.1"))
        self.write("shadercost.yml", CONFIG.replace("}]", ", exclude: [b.frag]}]") + "gate: {tolerance_percent: 50, fail_on: never}\n")
        for form in ("terminal", "json"):
            text = self.sc("check", "--base", "main", "--format", form).stdout
            for said in ("tolerance_percent from 5 to 50", "fail_on from error to never", "removes the target Mali-G52",
                         "no longer checked: shaders/b.frag"):
                self.assertIn(said, text)

    def test_tolerances_and_budgets_by_path_and_core(self) -> None:
        config = CONFIG.replace("G76]", "G76, Mali-G52]") + "gate:\n  overrides:\n"
        config += "    - {paths: [shaders/a.*], cores: [mali-g52], tolerance_percent: 50}\n"
        self.write("shadercost.yml", config)
        self.branch()
        self.write("shaders/a.frag", shader("A=7"))
        self.assertEqual([(change["core"], change["verdict"]) for change in self.check(status=1)["changes"]],
                         [("Mali-G52", "unchanged"), ("Mali-G76", "regressed")])
        self.git("reset", "--hard")
        self.write("shadercost.yml", config + "    - {paths: b.frag, cores: Mali-G76, budget_cycles: 1.5}\n")
        results = self.check(status=1)
        self.assertEqual((verdicts(results), rules_of(results)), ({"shaders/b.frag": "unchanged"}, ["budget/cycles"]))
        self.assertEqual(results["findings"][0]["cores"], ["Mali-G76"])
        self.write("shadercost.yml", config.replace("mali-g52", "Mali-G25"))
        self.assertRegex(self.sc("check", "--base", "main", status=2).stderr, r'shadercost.yml:5:\d+: unknown core "Mali-G25"')

    def test_a_new_target_must_compile(self) -> None:
        self.write("shaders/a.frag", shader("error@Mali-G52=1"))
        self.branch()
        self.write("shadercost.yml", CONFIG.replace("G76]", "G76, Mali-G52]"))
        self.assertIn("adds the target Mali-G52", notices(self.check(status=1)))

    def test_a_base_whose_config_is_missing_or_broken_is_still_compared(self) -> None:
        (self.dir / "shadercost.yml").unlink()
        self.branch()
        for said in ("adds shadercost.yml", "base's config cannot be read"):
            self.write("shadercost.yml", CONFIG.replace("}]", ", prelude: [first.glsl]}]") + "rules: [rules.yml]\n")
            self.write("rules.yml", RULES)
            self.write("first.glsl", "#define FIRST 1\n")
            self.write("shaders/a.frag", shader("A=9"))
            results = self.check(status=1)
            self.assertEqual(verdicts(results), {"shaders/a.frag": "regressed"})
            self.assertIn(said, notices(results))
            self.write("shaders/a.frag", shader())
            self.write("shadercost.yml", "target: [")
            self.commit()
            self.git("branch", "--force", "main")


class Findings(RepositoryCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("shadercost.yml", CONFIG + "rules: [rules.yml]\n")
        self.write("rules.yml", RULES)
        self.write("shaders/a.frag", shader(body=DISCARD))

    def test_an_old_finding_may_move_but_not_multiply(self) -> None:
        self.branch()
        (self.dir / "shaders/a.frag").unlink()
        self.write("shaders/moved.frag", shader(body=DISCARD, head="\n\n\n"))
        self.assertEqual(rules_of(self.check()), [])
        self.write("shaders/moved.frag", shader(body=f"{DISCARD}\n{DISCARD}"))
        self.assertEqual(rules_of(self.check(status=1)), ["team/no-discard"])

    def test_an_old_finding_stays_old_when_its_line_is_edited(self) -> None:
        self.branch()
        edited = "if (false) { discard; }"
        self.write("shaders/a.frag", shader(body=edited))
        self.assertEqual(rules_of(self.check()), [])
        self.write("shaders/a.frag", shader(body=f"{edited}\n{DISCARD}"))
        self.assertEqual(rules_of(self.check(status=1)), ["team/no-discard"])

    def test_a_header_s_old_finding_is_not_blamed_on_a_new_includer(self) -> None:
        self.write("shaders/cut.glsl", "void cut() { discard; }\n")
        self.write("shaders/kept.glsl", "void kept() { discard; }\n")
        self.write("shaders/b.frag", shader(head='#include "cut.glsl"', name="glow"))
        self.branch()
        self.write("shaders/new.frag", shader(head='#include "cut.glsl"', name="fresh"))
        self.assertEqual(rules_of(self.check()), [])
        self.write("shaders/new.frag", shader(head='#include "kept.glsl"', name="fresh"))
        self.assertEqual(rules_of(self.check(status=1)), ["team/no-discard"])

    def test_a_suppression_is_pointed_out_when_it_comes_and_counts_when_it_goes(self) -> None:
        self.branch()
        self.write("shaders/b.frag", shader("A=2", DISCARD + " // shadercost: ignore team/no-discard leaves", name="glow"))
        self.assertIn("adds a suppression to shaders/b.frag: team/no-discard (leaves)", notices(self.check(status=1)))
        self.commit()
        self.git("branch", "--force", "main")
        self.write("shaders/b.frag", shader("A=2", DISCARD, name="glow"))
        self.assertEqual(rules_of(self.check(status=1)), ["team/no-discard"])

    def test_an_edited_rule_reaches_every_shader(self) -> None:
        self.write("rules.yml", RULES.replace("error", "warning"))
        self.branch()
        self.write("rules.yml", "# A comment.\n" + RULES.replace("error", "warning"))
        self.assertEqual(self.check()["changes"], [])
        self.write("rules.yml", RULES)
        results = self.check(status=1)
        self.assertEqual(rules_of(results), ["team/no-discard"])
        self.assertIn("edits the rule file rules.yml", notices(results))
        self.write("shadercost.yml", CONFIG)
        self.assertIn("stops using the rule file rules.yml", notices(self.check()))

    def test_a_change_may_mend_the_rule_file(self) -> None:
        self.write("rules.yml", "rules: [{id: team/x, when: 'cycles >'}]\n")
        self.branch()
        self.write("rules.yml", RULES)
        self.assertIn("base's rules cannot be read", notices(self.check()))

    def test_a_rule_reads_the_change(self) -> None:
        self.write("rules.yml", "rules: [{id: team/more-t, severity: error, when: longest.T > before.longest.T, message: x}]\n")
        self.branch()
        self.write("shaders/a.frag", shader("A=6 T=2"))
        self.assertEqual(rules_of(self.check(status=1)), ["team/more-t"])


class Trailers(RepositoryCase):
    def test_what_a_trailer_accepts(self) -> None:
        self.write("shaders/my dir/c.frag", shader(name="haze"))
        self.write("shadercost.yml", CONFIG.replace("}]", ", permutations: {Q: [1], R: [2]}}]"))
        self.commit("Old\n\nShadercost-Accept: **: from before the branch")
        self.branch()
        self.write("shaders/my dir/c.frag", shader("A=9 spill=16", name="haze"))
        self.commit()
        for trailer, reason in (
                ("Shadercost-Accept: shaders/my dir/c.frag: art: asked for it", "art: asked for it"),
                ("shadercost-accept: c.frag soft shadows", "soft shadows"),
                ("Shadercost-Accept: c.frag - soft\n  shadows\n\nA later paragraph.", "soft shadows"),
                ('Shadercost-Accept: "shaders/my dir/c.frag" on request', "on request"),
                ("Shadercost-Accept: shaders/** [R=2] on mali-g76: fog", "fog"),
                ("Shadercost-Accept: c.frag on Mali-G52: fog", None),
                ("Shadercost-Accept: c.frag [R=1]: fog", None),
                ("Shadercost-Accept: c.frag", None),
                ("Shadercost-Accept: c.frag:", None),
                ("Shadercost-Accept: c.frag on Mali-G76", None),
                ("Shadercost-Accept: a.frag: another shader", None),
                ("Shadercost-Accept: " + "{a,b}" * 40 + ": too many choices", None),
                ("Shadercost-Accept: it is fine", None)):
            with self.subTest(trailer):
                self.git("commit", "--amend", "-m", "Change\n\n" + trailer)
                results = self.check(status=0 if reason else 1)
                change, = results["changes"]
                self.assertEqual((change["verdict"], change.get("accepted")), ("regressed", reason))
                self.assertEqual("trailer" in notices(results), reason is None)

    def test_it_accepts_no_other_shader_and_no_broken_one(self) -> None:
        self.branch()
        self.write("shaders/a.frag", shader("A=9"))
        self.commit("Change\n\nShadercost-Accept: shaders/a.frag: softer shadows")
        self.commit("A later commit")
        self.assertIn("accepted: softer shadows", self.sc("check", "--base", "main").stdout)
        self.write("shaders/b.frag", shader("A=9", name="glow"))
        self.check(status=1)
        self.git("reset", "--hard")
        self.write("shaders/a.frag", shader("error=1"))
        self.assertIn("cannot accept", notices(self.check(status=1)))


if __name__ == "__main__":
    main()
