"""`check --base`: finding the base, and what differs from it."""

import os
import shutil

from harness import main
from repository import CONFIG, RepositoryCase, notices, shader, verdicts

INCLUDER = shader("", head='#include "lib/cost.glsl"', name="lit")


class Revisions(RepositoryCase):
    def test_a_clean_tree_passes_and_compiles_nothing(self) -> None:
        self.branch()
        self.write("notes.txt", "not a shader")
        results = self.check()
        self.assertEqual((results["changes"], results["check"]["unaffected"], self.compiled()), ([], 2, []))
        self.assertEqual(notices(results), "")

    def test_committed_staged_unstaged_and_untracked_edits_all_count(self) -> None:
        self.write("shaders/c.frag", shader("A=3", name="haze"))
        self.branch()
        self.write("shaders/a.frag", shader("A=7 T=1"))
        self.commit()
        self.write("shaders/b.frag", shader("A=1", name="glow"))
        self.git("add", "--all")
        self.write("shaders/c.frag", shader("A=4", name="haze"))
        self.write("shaders/d.frag", shader("A=9", name="mist"))
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/a.frag": "regressed", "shaders/b.frag": "improved",
                                                          "shaders/c.frag": "regressed", "shaders/d.frag": "added"})

    def test_nothing_in_the_checkout_or_its_repository_is_written(self) -> None:
        self.branch()
        self.git("mv", "shaders/a.frag", "shaders/moved.frag")
        os.utime(self.dir / "shaders/b.frag", (1, 1))

        def snapshot() -> dict:
            return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in self.dir.rglob("*")}
        before = snapshot()
        self.assertEqual(verdicts(self.check()), {"shaders/moved.frag": "unchanged"})
        self.assertEqual(snapshot(), before)
        self.assertEqual(list(self.tmp.iterdir()), [])

    def test_one_changed_shader_is_two_compiles_a_core(self) -> None:
        self.branch()
        self.write("shaders/a.frag", shader("A=7 T=1"))
        self.check("--no-cache", "--core", "Mali-G52", "--core", "Mali-G76", status=1)
        self.assertEqual(sorted(self.compiled()), [shader()] * 2 + [shader("A=7 T=1")] * 2)

    def test_what_the_target_branch_did_since_is_not_blamed(self) -> None:
        self.branch()
        self.write("shaders/a.frag", shader("A=5 T=1"))
        self.commit()
        self.git("checkout", "main")
        self.write("shaders/b.frag", shader("A=9", name="glow"))
        self.commit()
        self.git("checkout", "topic")
        self.assertEqual(verdicts(self.check()), {"shaders/a.frag": "improved"})
        self.git("merge", "--no-commit", "main")
        self.assertEqual(verdicts(self.check()), {"shaders/a.frag": "improved"})
        self.commit()
        self.assertEqual(verdicts(self.check()), {"shaders/a.frag": "improved"})

    def test_a_missing_base_says_what_to_run(self) -> None:
        self.branch()
        self.commit()
        self.assertIn("git fetch origin trunk:refs/remotes/origin/trunk", self.sc("check", "--base", "trunk", status=2).stderr)
        self.assertIn("is empty", self.sc("check", "--base", "", status=2).stderr)
        self.sc("check", "--base=--output=x", status=2)
        clone = self.top / "clone"
        self.git("clone", "--depth", "1", self.dir.as_uri(), clone)
        self.assertIn("git fetch --unshallow origin main:", self.sc("check", "--base", "main", cwd=clone, status=2).stderr)
        self.git("fetch", "--depth", "1", "origin", "main:refs/remotes/origin/main", cwd=clone)
        self.assertIn("use --base origin/main", self.sc("check", "--base", "main", cwd=clone, status=2).stderr)
        self.assertIn("git fetch --unshallow", self.sc("check", "--base", "origin/main", cwd=clone, status=2).stderr)
        self.git("fetch", "--unshallow", cwd=clone)
        self.sc("check", "--base", "origin/main", cwd=clone)
        shutil.rmtree(self.dir / ".git")
        self.assertIn("needs a git checkout", self.sc("check", "--base", "main", status=2).stderr)


class Files(RepositoryCase):
    def test_a_header_reaches_its_includers_alone(self) -> None:
        self.write("shaders/lit.frag", INCLUDER)
        self.write("shaders/lib/cost.glsl", "// stand-in: A=2\n")
        self.branch()
        self.write("shaders/lib/cost.glsl", "// stand-in: A=3\n")
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/lit.frag": "regressed"})
        (self.dir / "shaders/lib/cost.glsl").unlink()
        self.assertEqual(self.check(status=1)["changes"][0]["reasons"], ["it no longer compiles"])

    def test_deleting_a_header_can_uncover_another(self) -> None:
        self.write("shadercost.yml", "targets: [Mali-G76]\nshaders: [{root: shaders, include_dirs: [common]}]\n")
        self.write("shaders/lit.frag", INCLUDER)
        self.write("shaders/lib/cost.glsl", "// stand-in: A=2\n")
        self.write("common/lib/cost.glsl", "// stand-in: A=8\n")
        self.branch()
        shutil.rmtree(self.dir / "shaders/lib")
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/lit.frag": "regressed"})

    def test_a_rename_is_compared_with_its_old_self_and_a_deletion_passes(self) -> None:
        self.branch()
        (self.dir / "shaders/a.frag").unlink()
        (self.dir / "shaders/b.frag").unlink()
        self.write("shaders/post/renamed.frag", shader("A=9 T=1"))
        self.write("shaders/new.frag", shader("A=9", name="unrelated"))
        for _ in ("untracked", "committed"):
            results = self.check(status=1)
            self.assertEqual(verdicts(results), {"shaders/b.frag": "removed", "shaders/new.frag": "added",
                                                 "shaders/post/renamed.frag": "regressed"})
            self.assertEqual(results["changes"][2]["renamed_from"], "shaders/a.frag")
            self.assertEqual(notices(results), "")
            self.commit()

    def test_the_root_folder_moves(self) -> None:
        self.branch()
        self.git("mv", "shaders", "gpu")
        self.write("shadercost.yml", CONFIG.replace("root: shaders", "root: gpu"))
        self.write("gpu/a.frag", shader("A=9", name="rewritten"))
        self.assertEqual(verdicts(self.check(status=1)), {"gpu/a.frag": "regressed", "gpu/b.frag": "unchanged"})

    def test_odd_names(self) -> None:
        names = ["shaders/my dir/-x $(y).frag", "shaders/é \"q\"\t*.frag", "shaders/line\nbreak.frag", "shaders/:(top).frag"]
        for name in names:
            self.write(name, shader())
        self.branch()
        for name in names:
            self.write(name, shader("A=8"))
        self.assertEqual(verdicts(self.check(status=1)), dict.fromkeys(names, "regressed"))

    def test_line_ends_are_no_change(self) -> None:
        self.write("rules.yml", "rules: [{id: team/x, when: cycles > 99, message: x}]\n")
        self.write("shadercost.yml", CONFIG + "rules: [rules.yml]\n")
        self.branch()
        self.git("config", "core.autocrlf", "true")
        for name in ("shadercost.yml", "rules.yml", "shaders/a.frag"):
            self.write(name, (self.dir / name).read_bytes().replace(b"\n", b"\r\n"))
        results = self.check()
        self.assertEqual((results["changes"], notices(results)), ([], ""))

    def test_a_file_that_git_stores_through_a_filter(self) -> None:
        for way in ("clean", "smudge"):
            self.git("config", f"filter.scramble.{way}", "tr a-zA-Z n-za-mN-ZA-M")
        self.write(".gitattributes", "*.frag filter=scramble\n")
        self.branch()
        self.write("shaders/a.frag", shader("A=8"))
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/a.frag": "regressed"})

    def test_a_filter_that_cannot_run_is_no_pass(self) -> None:
        self.git("config", "filter.scramble.clean", "tr a-zA-Z n-za-mN-ZA-M")
        self.git("config", "filter.scramble.smudge", "not-installed")
        self.write(".gitattributes", "*.frag filter=scramble\n")
        self.branch()
        self.write("shaders/a.frag", shader("A=8"))
        done = self.sc("check", "--base", "main", status=2)
        self.assertIn('its filter "scramble"', done.stdout + done.stderr)

    def test_a_config_in_a_subfolder_reached_through_a_link_with_includes_above_it(self) -> None:
        self.write("game/shadercost.yml", "targets: [Mali-G76]\nshaders: [{root: src, include_dirs: [../engine]}]\n")
        self.write("game/src/lit.frag", INCLUDER)
        self.write("game/src/old.frag", shader())
        self.write("engine/lib/cost.glsl", "// stand-in: A=2\n")
        self.branch()
        self.write("engine/lib/cost.glsl", "// stand-in: A=3\n")
        self.assertEqual(verdicts(self.check(cwd=self.dir / "game/src", status=1)), {"src/lit.frag": "regressed"})
        (self.dir / "game/src/old.frag").unlink()
        (self.top / "link").symlink_to(self.dir)
        there = self.top / "link/game"
        self.assertEqual(verdicts(self.check(cwd=there, env={"PWD": str(there)}, status=1)),
                         {"src/lit.frag": "regressed", "src/old.frag": "removed"})

    def test_links(self) -> None:
        self.write("shaders/lit.frag", INCLUDER)
        self.write("shaders/cheap/cost.glsl", "// stand-in: A=2\n")
        self.write("shaders/dear/cost.glsl", "// stand-in: A=8\n")
        link = self.dir / "shaders/lib"
        link.symlink_to("cheap")
        self.branch()

        def relink() -> None:
            link.unlink()
            link.symlink_to("dear")
        for edit in (lambda: self.write("shaders/cheap/cost.glsl", "// stand-in: A=3\n"),
                     (self.dir / "shaders/cheap/cost.glsl").unlink, relink):
            edit()
            change, = self.check(status=1)["changes"]
            self.assertEqual((change["verdict"], change["before"]["variants"][0]["total"]["cycles"]["A"]), ("regressed", 2))
            self.git("reset", "--hard")

    def test_a_submodule_that_moves_or_is_edited(self) -> None:
        library = self.top / "library"
        self.git("init", library)
        (library / "cost.glsl").write_text("// stand-in: A=2\n")
        self.commit(cwd=library)
        self.git("submodule", "add", library, "shaders/lib")
        self.write("shaders/lit.frag", INCLUDER)
        self.branch()
        self.assertEqual(notices(self.check()), "")
        self.write("shaders/lib/cost.glsl", "// stand-in: A=3\n")
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/lit.frag": "regressed"})
        self.commit(cwd=self.dir / "shaders/lib")
        self.commit()
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/lit.frag": "regressed"})

        old = self.git("rev-parse", "main:shaders/lib").strip()
        (self.dir / ".git/modules/shaders/lib/objects" / old[:2] / old[2:]).unlink()
        self.assertIn("git -C shaders/lib fetch", self.sc("check", "--base", "main", status=2).stderr)

    def test_a_prepare_command_sees_each_side(self) -> None:
        self.write("shadercost.yml", CONFIG.replace("}]", ", prepare: {command: [cat, '{input}', tail.txt]}}]"))
        self.write("tail.txt", "// stand-in: LS=1\n")
        self.branch()
        self.write("tail.txt", "// stand-in: LS=3\n")
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/a.frag": "unchanged", "shaders/b.frag": "regressed"})


class AtTheRoot(RepositoryCase):
    def test_a_repository_whose_top_is_the_root(self) -> None:
        git = self.top / "git"
        git.write_text(f'#!/bin/sh\nGIT_DIR="{self.dir}/.git" GIT_WORK_TREE=/ exec {shutil.which("git")} "$@"\n')
        git.chmod(0o755)
        self.env["PATH"] = f"{self.top}:{self.env['PATH']}"
        # Git is to see nothing of the machine but the way to the project.
        way = [*reversed(self.dir.parents), self.dir][1:]
        self.write(".git/info/exclude", "".join(f"{folder.parent / '*'}\n!{folder}\n" for folder in way))
        self.git("add", "shadercost.yml", "shaders")
        self.git("commit", "-m", "Base")
        self.assertEqual(verdicts(self.check()), {})
        self.write("shaders/a.frag", shader("A=9"))
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/a.frag": "regressed"})


if __name__ == "__main__":
    main()
