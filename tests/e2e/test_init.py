"""`init --ci` and `init --budgets`."""

import yaml

from harness import ROOT, main
from repository import CONFIG, RepositoryCase, notices, shader

CHECKSUM = "12" * 32
GITHUB = ("init", "--ci", "github", "--from", "acme/shadercost@v1")
GITLAB = ("init", "--ci", "gitlab", "--from", "acme/tools/shadercost@1.0")
WORKFLOW = ".github/workflows/shadercost.yml"


class Init(RepositoryCase):
    def files(self) -> dict[str, bytes]:
        return {str(path): path.read_bytes() for path in self.dir.rglob("*") if path.is_file() and ".git" not in path.parts}

    def load(self, name: str) -> dict:
        return yaml.safe_load((self.dir / name).read_text())

    def test_the_workflow_is_the_recipe_and_the_config_is_kept(self) -> None:
        self.sc(*GITHUB, "--malioc-sha256", CHECKSUM)
        recipe = (ROOT / "ci/recipes/github-check.yml").read_text().partition("\n")[2]
        self.assertEqual((self.dir / WORKFLOW).read_text(), recipe.replace("OWNER/shadercost@REF", GITHUB[-1]).replace("CHECKSUM", CHECKSUM))
        self.assertEqual((self.dir / "shadercost.yml").read_text(), CONFIG)

    def test_a_project_in_a_subfolder_of_a_clone_whose_trunk_has_another_name(self) -> None:
        (self.dir / "shadercost.yml").unlink()
        self.write("my game/water.frag", shader())
        self.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/1.10")
        self.assertIn("no malioc", self.sc(*GITHUB, cwd=self.dir / "my game").stderr)
        self.assertEqual(self.load(WORKFLOW)[True]["push"], {"branches": ["1.10"]})
        self.assertEqual(self.load(WORKFLOW)["jobs"]["shaders"]["steps"][0]["with"], {"working-directory": "my game"})
        self.assertEqual(self.load("my game/shadercost.yml")["compiler"], "estimate")
        self.sc(*GITLAB, cwd=self.dir / "shaders")
        self.assertEqual(self.load(".gitlab-ci.yml")["variables"],
                         {"SHADERCOST_SOURCE": "acme/tools/shadercost", "SHADERCOST_REF": "1.0", "SHADERCOST_FOLDER": "my game"})
        self.assertNotIn("delete", self.sc(*GITLAB, status=2).stderr)
        (self.dir / WORKFLOW).unlink()
        self.write("my game/deeper/fog.frag", shader())
        for folder in (".", "my game/deeper"):
            self.sc(*GITHUB, cwd=self.dir / folder)
            self.assertEqual(self.load(WORKFLOW)["jobs"]["shaders"]["steps"][0]["with"], {"working-directory": "my game"})
            (self.dir / WORKFLOW).unlink()
        self.assertEqual(len(list(self.dir.rglob("shadercost.yml"))), 1)

    def test_the_branch_that_is_checked_out_is_not_taken_for_the_default(self) -> None:
        self.branch()
        self.git("branch", "--move", "main", "next")
        self.assertIn("git remote set-head", self.sc(*GITHUB, status=2).stderr)
        self.git("update-ref", "refs/remotes/origin/next", "next")
        self.sc(*GITHUB)
        self.assertEqual(self.load(WORKFLOW)[True]["push"], {"branches": ["next"]})

    def test_the_jobs_go_in_a_stage_that_the_pipeline_has(self) -> None:
        self.write("ci/stages.yml", "stages: [make, ship]\n")
        for pipeline, stage in (("stages: [build, deploy]\n", "build"), ("stages: [build, test]\n", None), ("a: {script: make}\n", None),
                                ("spec: {}\n---\nstages:\n- .pre\n- 'the build'\na: {script: !reference [b, c]}\n", "the build"),
                                ("include: [{local: /ci/stages.yml}]\n", "make"), ("include: {project: a/b, file: c.yml}\n", "test")):
            with self.subTest(pipeline):
                self.write(".gitlab-ci.yml", pipeline)
                self.assertEqual("check that its `stage`" in self.sc(*GITLAB).stderr, stage == "test")
                self.assertEqual(self.load(".gitlab/shadercost.yml").get(".shadercost", {}).get("stage"), stage)
                (self.dir / ".gitlab/shadercost.yml").unlink()

    def test_the_configs_compiler_must_suit_cis(self) -> None:
        self.write("shadercost.yml", CONFIG + "compiler: malioc\n")
        self.assertIn("could never pass", self.sc(*GITHUB, status=2).stderr)
        self.write("shadercost.yml", CONFIG + "compiler: estimate\ngate: {budget_cycles: 99}\n")
        self.assertIn("would not fit", self.sc(*GITHUB, "--malioc-sha256", CHECKSUM, status=2).stderr)
        self.branch()
        self.assertIn("budgets are for the estimator", notices(self.check("--malioc", self.env["MALIOC"])))
        self.assertEqual(notices(self.check()), "")

    def test_no_workflow_outside_git(self) -> None:
        (self.dir / ".git").rename(self.top / "elsewhere")
        self.assertIn("needs a git checkout", self.sc(*GITHUB, status=2).stderr)

    def test_it_overwrites_nothing_and_writes_nothing_on_an_error(self) -> None:
        self.write(".gitlab-ci.yml", "build: {script: make}\n")
        self.assertIn("- local: .gitlab/shadercost.yml", self.sc(*GITLAB).stderr)
        self.sc(*GITHUB)
        self.assertEqual(self.load(".gitlab-ci.yml"), {"build": {"script": "make"}})
        (self.dir / "shadercost.yml").unlink()
        before = self.files()
        for words, message in ((GITHUB, "exists already"), ((*GITLAB, "--force"), "exists already"), (GITHUB[:3], "needs --from OWNER/NAME@REF"),
                               ((*GITHUB[:4], "https://me:secret@127.0.0.1/a/b@v1"), "needs --from"), ((*GITHUB[:4], "a/b"), "needs --from"),
                               (("init", "--ci", "gitlag"), 'did you mean "gitlab"'), (("init", *GITHUB[3:]), "go with --ci"),
                               ((*GITHUB, "--malioc-sha256", "12"), "64 digits"), ((*GITHUB[:4], GITLAB[4]), "no group between")):
            with self.subTest(words):
                refusal = self.sc(*words, status=2).stderr
                self.assertIn(message, refusal)
                self.assertNotIn("secret", refusal)
        self.assertEqual(self.files(), before)

    def over_budget(self) -> list[tuple[str, list[str]]]:
        return [(finding["path"], finding["cores"]) for finding in self.results("run", status=None)["findings"]
                if finding["rule"].startswith("budget/")]

    def test_budgets_pass_today_and_hold_each_folder_and_core(self) -> None:
        (self.dir / "shadercost.yml").unlink()
        self.write("shaders/[ui]/c.frag", shader("A=2 A@Mali-G52=4"))
        self.write("shaders/lit/d.frag", shader("A=3"))
        self.write("shaders/lit/loop.frag", shader("longest=none", "for (int i = 0; i < count; i++) colour *= colour;", "uniform int count;"))
        self.assertIn("no budget for shaders/lit/loop.frag", self.sc("init", "--budgets", "--core", "Mali-G52", "--core", "Mali-G76").stderr)
        self.assertEqual([(each["paths"][0], each["budget_cycles"]) for each in self.load("shadercost.yml")["gate"]["overrides"]],
                         [("shaders/*.frag", 6.6)] * 2 + [("shaders/[[]ui]/*.frag", 4.4), ("shaders/[[]ui]/*.frag", 2.2)]
                         + [("shaders/lit/d.frag", 3.3)] * 2)
        self.assertEqual(self.over_budget(), [])
        self.write("shaders/[ui]/new.frag", shader("A=3"))
        self.assertEqual(self.over_budget(), [("shaders/[ui]/new.frag", ["Mali-G76"])])

    def test_budgets_for_a_config_are_printed_in_the_hardwares_cycles(self) -> None:
        self.env["STAND_IN_VERSION"] = "7.3.0"
        config = CONFIG.replace("G76", "G78")
        self.write("shadercost.yml", config)
        printed = self.sc("init", "--budgets").stdout
        self.assertEqual((self.dir / "shadercost.yml").read_text(), config)
        self.assertIn("budget_cycles: 13.2", printed)
        self.write("shadercost.yml", config + printed)
        self.assertEqual(self.over_budget(), [])

    def test_budgets_can_be_appended_to_the_config_that_init_wrote(self) -> None:
        self.sc("init", "--force")
        self.write("shadercost.yml", (self.dir / "shadercost.yml").read_text() + self.sc("init", "--budgets").stdout)
        self.assertEqual(len(self.load("shadercost.yml")["gate"]["overrides"]), len(self.load("shadercost.yml")["targets"]))

    def test_where_ci_has_malioc_and_the_desk_has_not_no_budgets_come_from_estimates(self) -> None:
        (self.dir / "shadercost.yml").unlink()
        self.sc(*GITHUB, "--malioc-sha256", CHECKSUM, env={"MALIOC": ""})
        self.assertEqual(self.load("shadercost.yml")["compiler"], "malioc")
        self.assertIn("malioc was not found", self.sc("init", "--budgets", env={"MALIOC": ""}, status=2).stderr)

    def test_doctor_says_that_the_config_chose_the_estimator(self) -> None:
        self.write("shadercost.yml", CONFIG + "compiler: estimate\n")
        self.assertIn("as `compiler: estimate`", self.sc("doctor").stdout)

    def test_no_budgets_from_a_broken_tree_or_from_another_compiler_than_cis(self) -> None:
        (self.dir / "shadercost.yml").unlink()
        self.write("shaders/b.frag", shader("error=1"))
        before = self.files()
        self.assertIn("shaders/b.frag has no cost", self.sc("init", "--budgets", status=2).stderr)
        self.assertIn("estimates", self.sc(*GITHUB, "--malioc-sha256", CHECKSUM, "--budgets", env={"MALIOC": ""}, status=2).stderr)
        self.assertEqual(self.files(), before)


if __name__ == "__main__":
    main()
