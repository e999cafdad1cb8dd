"""`check --baseline` and `diff`."""

import json
import shutil

from harness import main
from repository import CONFIG, RepositoryCase, notices, shader, verdicts

BASELINE = ("check", "--baseline", "costs.json")


class Baseline(RepositoryCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("shaders/b.frag", shader("A=2 spill=8", name="glow"))
        self.assertIn("--update", self.sc(*BASELINE, status=2).stderr)
        self.sc(*BASELINE, "--update")
        self.file = self.dir / "costs.json"
        self.first = self.file.read_text()

    def test_an_update_changes_one_line_and_makes_the_check_pass(self) -> None:
        shutil.rmtree(self.dir / ".git")
        self.assertEqual(set(verdicts(self.results(*BASELINE)).values()), {"unchanged"})
        self.write("shaders/a.frag", shader("A=8"))
        self.assertIn("--update", self.sc(*BASELINE, status=1).stdout)
        self.assertEqual(self.file.read_text(), self.first)
        self.sc(*BASELINE, "--update")
        self.sc(*BASELINE)
        self.assertEqual(len(set(self.file.read_text().splitlines()) - set(self.first.splitlines())), 1)
        self.assertNotIn(str(self.top), self.first)
        self.assertNotIn("listings", json.loads(self.first))

    def test_a_failed_run_leaves_files_that_make_the_next_pass(self) -> None:
        self.write("shaders/a.frag", shader("A=8 spill=4"))
        self.sc(*BASELINE, "--save-baseline", "out/saved.json", "--report", "json=out/report.json", status=1)
        for name in ("saved", "report"):
            shutil.copy(self.dir / f"out/{name}.json", self.file)
            self.sc(*BASELINE)

    def test_another_compiler_or_a_missing_core_never_passes(self) -> None:
        for flags, env, said in (([], {"STAND_IN_VERSION": "8.8.0"}, "malioc 8.7.0 and the new ones from malioc 8.8.0"),
                                 (["--compiler", "estimate"], {}, "new ones from estimate"),
                                 (["--core", "Mali-G52"], {}, "Mali-G76 is in costs.json but missing")):
            with self.subTest(said):
                results = self.results(*BASELINE, *flags, env=env, status=2)
                self.assertIn(said, notices(results))
                self.assertEqual({change["verdict"] for change in results["changes"] if change["core"] == "Mali-G76"},
                                 {"incomparable"})
        self.sc(*BASELINE, "--update", env={"STAND_IN_VERSION": "8.8.0"})
        self.sc(*BASELINE, env={"STAND_IN_VERSION": "8.8.0"})

    def test_an_update_loses_nothing(self) -> None:
        self.write("shaders/a.frag", shader("error=1"))
        self.assertIn("No baseline was written", self.sc(*BASELINE, "--update", status=1).stdout)
        self.write("shaders/a.frag", shader())
        del self.env["MALIOC"]
        self.assertIn("malioc is not installed", self.sc(*BASELINE, "--update", status=2).stderr)
        self.assertEqual(self.file.read_text(), self.first)
        self.sc("check", "--baseline", "shadercost.yml", "--update", status=2)
        self.assertEqual((self.dir / "shadercost.yml").read_text(), CONFIG)

    def test_a_new_shader_or_a_gain_asks_for_a_refresh(self) -> None:
        self.write("shaders/a.frag", shader("A=3"))
        self.write("shaders/new.frag", shader("A=1", name="fresh"))
        text = self.sc(*BASELINE, "--save-baseline", "new.json", status=1).stdout
        self.assertRegex(text, r"(?s)The baseline is out of date.*commit new.json as costs.json.*2 out of date")
        self.sc("check", "--baseline", "new.json")

    def test_an_update_keeps_what_it_was_not_asked_about(self) -> None:
        def rows() -> dict[str, float]:
            return {f"{row['shader'][8]} {row['permutation']} {row['core'][5:]} {row.get('compiler_version', '')}".strip():
                    row["variants"][0]["total"]["cycles"]["A"] for row in json.loads(self.file.read_text())["results"]}
        self.write("shadercost.yml", "targets: [Mali-G76, Mali-G52]\nshaders: [{root: shaders, permutations: {Q: [0, 1]}}]\n")
        self.sc(*BASELINE, "--update")
        before = rows()
        self.write("shaders/a.frag", shader("A=9"))
        self.sc(*BASELINE, "--update", "shaders/a.frag", "--core", "Mali-G52", "-D", "Q=1")
        self.assertEqual(rows(), before | {"a Q=1 G52": 9})
        self.assertIn("registers/spill", self.file.read_text())
        self.assertIn("--define leaves", self.sc(*BASELINE, "--core", "Mali-G52", "-D", "Q=1", status=2).stdout)
        self.sc(*BASELINE, "--update", "shaders/b.frag", env={"STAND_IN_VERSION": "8.8.0"})
        self.assertEqual(rows()["a Q=0 G52 8.7.0"], 6)
        self.assertIn("another compiler", self.sc(*BASELINE, "--update", "shaders/b.frag", "--compiler", "estimate", status=2).stderr)

    def test_what_cannot_be_a_baseline(self) -> None:
        self.branch()
        self.write("shaders/a.frag", shader("A=8"))
        for content, said in ((json.dumps(self.check(status=1)), "only the shaders that one change affected"),
                              (json.dumps(self.results("run", "--shard", "1/2", status=None)), "one shard"),
                              ('{"format": 1}', "no results"), ("<<<<<<< HEAD\n" + self.first, "costs.json:1")):
            self.file.write_text(content)
            self.assertIn(said, self.sc(*BASELINE, status=2).stderr)

    def test_git_adds_renames_trailers_and_edits(self) -> None:
        self.branch()
        (self.dir / "shaders/b.frag").unlink()
        self.write("shaders/moved.frag", shader("A=3 spill=8", name="glow"))
        results = self.results(*BASELINE, status=1)
        self.assertEqual((verdicts(results)["shaders/moved.frag"], results["findings"]), ("regressed", []))
        self.commit("Change\n\nShadercost-Accept: moved.frag: brighter")
        self.sc(*BASELINE)
        self.write("shaders/a.frag", shader("A=8"))
        self.commit("Change\n\nShadercost-Accept: {a,moved}.frag: sharper")
        self.git("clone", "--depth", "1", self.dir.as_uri(), self.top / "shallow")
        self.assertIn("accepted: sharper", self.sc(*BASELINE, cwd=self.top / "shallow", status=None).stdout)
        self.sc(*BASELINE, "--update")
        self.assertIn("edits the baseline costs.json", notices(self.results(*BASELINE, "--base", "main")))

    def test_a_merged_trailer_accepts_nothing_that_a_later_change_adds(self) -> None:
        self.commit("Base")
        self.write("shaders/a.frag", shader("A=9"))
        self.commit("Fog\n\nShadercost-Accept: a.frag: fog")
        self.write("shaders/a.frag", shader("A=7"))
        self.branch()
        self.write("README.md", "Unrelated\n")
        self.commit()
        self.sc(*BASELINE, "--base", "main")
        self.write("shaders/a.frag", shader("A=9"))
        self.commit()
        self.sc(*BASELINE, "--base", "main", status=1)
        self.commit("Explain\n\nShadercost-Accept: a.frag: the fog is back")
        self.assertIn("the fog is back", self.sc(*BASELINE, "--base", "main").stdout)


class Diff(RepositoryCase):
    def sweep(self, name: str, *flags: str, **options) -> None:
        self.sc("run", "--format", "json", "--output", name, *flags, status=None, **options)

    def test_counts_of_helped_and_hurt(self) -> None:
        self.write("shaders/c.frag", shader("spill=8", name="haze"))
        self.sweep("old.json")
        self.write("shaders/a.frag", shader("A=3 T=2"))
        self.write("shaders/b.frag", shader("A=3", name="glow"))
        (self.dir / "shaders/c.frag").rename(self.dir / "shaders/d.frag")
        self.sweep("new.json")
        self.assertIn("1 helped, 1 hurt", self.sc("diff", "old.json", "new.json", status=1).stdout)
        results = self.results("diff", "old.json", "new.json", status=1)
        self.assertEqual(verdicts(results), {"shaders/a.frag": "improved", "shaders/b.frag": "regressed",
                                             "shaders/d.frag": "unchanged"})
        self.assertEqual(results["findings"], [])
        self.write("diff.json", json.dumps(results))
        self.assertEqual(self.sc("report", "diff.json", status=1).stdout, self.sc("diff", "old.json", "new.json", status=1).stdout)
        self.write("shadercost.yml", CONFIG + "gate: {tolerance_cycles: 1}\n")
        self.sc("diff", "old.json", "new.json")

    def test_what_cannot_be_compared(self) -> None:
        self.sweep("old.json")
        self.sweep("newer.json", env={"STAND_IN_VERSION": "8.8.0"})
        self.sweep("shard.json", "--shard", "1/2")
        self.assertEqual(set(verdicts(self.results("diff", "old.json", "newer.json", status=2)).values()), {"incomparable"})
        self.assertIn("shadercost merge", self.sc("diff", "old.json", "shard.json", status=2).stderr)
        self.write("other.json", '{"format": 1}')
        self.assertIn("no cost was compared", notices(self.results("diff", "other.json", "old.json")))
        self.assertIn("two results files", self.sc("diff", "old.json", status=2).stderr)


class Advice(RepositoryCase):
    def test_the_baseline_is_quoted_in_commands(self) -> None:
        flags = ("check", "--baseline", "Build Data/costs.json")
        command = "`shadercost check --baseline 'Build Data/costs.json' --update`"
        self.assertIn(command, self.sc(*flags, status=2).stderr)
        self.sc(*flags, "--update")
        self.write("shaders/new.frag", shader(name="fresh"))
        self.assertIn(command, "\n".join(self.results(*flags, status=1)["check"]["advice"]))


if __name__ == "__main__":
    main()
