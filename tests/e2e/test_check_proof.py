"""Generated pull requests, checked by --base and by --baseline: none that is dearer passes, and no other fails.

SC_PULL_REQUESTS=2000 runs that many, and SC_PULL_REQUESTS=130:131 only one of them.
"""

import collections
import hashlib
import json
import os
import random
import shutil
import subprocess
import sys

from harness import PROGRAM, STAND_IN, main
from made_projects import Project, random_project
from made_pull_requests import PullRequest, random_pull_request
from repository import RepositoryCase

PER_PROJECT = 20
HARD_SPLITS = [832, 1748, 3061]  # the dearer part leaves the roots, gains much other code, or alone has an assumption
QUICK_SHARE = [seed for start in range(0, 80, PER_PROJECT) for seed in range(start, start + 5)] + HARD_SPLITS
BROKEN_MALIOC = f'#!/bin/sh\ncase "$*" in *--version*|*--list*|*--info*) exec {STAND_IN} "$@";; esac\nexit 1\n'


def chosen_seeds() -> list[int]:
    asked = os.environ.get("SC_PULL_REQUESTS")
    return list(range(*map(int, asked.split(":")))) if asked else QUICK_SHARE


def asks_only_for_a_refresh(results: dict) -> bool:
    def fails(change: dict) -> bool:
        return "accepted" not in change and (change["verdict"] == "regressed" or change.get("blocks", False))
    return (any(change.get("stale") for change in results["changes"])
            and not any(fails(change) and not change.get("stale") for change in results["changes"])
            and any("out of date" in advice for advice in results["check"].get("advice", [])))


def describe(change: dict) -> str:
    sides = [side and f"{side['shader']} [{side['permutation']}]" for side in (change["before"], change["after"])]
    return f"  {sides[0]} -> {sides[1]} on {change['core']}: {change['verdict']}; {'; '.join(change['reasons'])}"


class Proof(RepositoryCase):
    def setUp(self) -> None:
        super().setUp()
        del self.env["STAND_IN_LOG"]
        self.transcript: list[str] = []
        self.counts: collections.Counter[str] = collections.Counter()

    def lay_out(self, project: Project) -> None:
        for folder in self.dir.iterdir():
            if folder.is_dir() and folder.name != ".git":
                shutil.rmtree(folder)
        for name, text in project.files().items():
            self.write(name, text.encode())

    def start_project(self, number: int) -> Project:
        project = random_project(random.Random(f"project {number}"), ["estimate", "malioc"][number % 2])
        shutil.rmtree(self.dir)
        self.dir.mkdir()
        self.git("init", "--template=")
        self.lay_out(project)
        self.sc("check", "--baseline", "costs.json", "--update")
        self.branch()
        shutil.rmtree(self.top / "start", ignore_errors=True)
        shutil.copytree(self.dir / ".git", self.top / "start")
        return project

    def make_commits(self, pr: PullRequest) -> dict[str, str]:
        """Leaves the checkout as the runner has it, and returns the runner's environment."""
        shutil.rmtree(self.dir / ".git")
        shutil.copytree(self.top / "start", self.dir / ".git")
        (self.dir / ".gitignore").unlink(missing_ok=True)
        if pr.earlier:
            self.lay_out(pr.earlier[0])
            self.commit(pr.earlier[1])
        name = pr.project.path_of(pr.hidden) if pr.hidden else ""
        is_tracked = bool(name and self.git("ls-files", name))
        if pr.hiding in ("assume-unchanged", "skip-worktree") and is_tracked:
            self.git("update-index", f"--{pr.hiding}", name)
        self.lay_out(pr.project)
        if pr.hiding == "pointer":
            content = (self.dir / name).read_bytes()
            self.write(name, "version https://git-lfs.github.com/spec/v1\n"
                             f"oid sha256:{hashlib.sha256(content).hexdigest()}\nsize {len(content)}\n")
        elif pr.hiding == "ignored":
            self.write(".gitignore", name + "\n")
            self.git("rm", "--cached", "--force", "--ignore-unmatch", name)
        self.git("add", "--all")
        if pr.hiding == "submodule":
            self.git("rm", "--force", name)
            self.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{pr.project.root}/library")
            (self.dir / pr.project.root / "library").mkdir()
        self.git("commit", "--allow-empty", "-m", pr.message)
        if pr.hiding == "sparse":
            self.git("sparse-checkout", "set", "--no-cone", "/*", f"!/{name}")
        if pr.hiding != "broken malioc":
            return {}
        (self.top / "malioc").write_text(BROKEN_MALIOC)
        (self.top / "malioc").chmod(0o755)
        return {"MALIOC": str(self.top / "malioc")}

    def verdict(self, *flags: object, env: dict[str, str]) -> tuple[bool, dict]:
        done = subprocess.run([PROGRAM, "check", *map(str, flags), "--format", "json", "--no-listings"], cwd=self.dir,
                              env=self.env | env, capture_output=True, text=True, timeout=600)
        self.assertTrue(done.returncode in (0, 1, 2) and done.stdout, done.stderr)
        results = json.loads(done.stdout)
        self.transcript += [f"check {flags[0]}: exit {done.returncode}", *map(describe, results["changes"]),
                            *(finding["message"] for finding in results["findings"] if finding["severity"] == "error")]
        return done.returncode == 0, results

    def passes_by_baseline(self, pr: PullRequest, env: dict[str, str]) -> bool:
        refreshed = self.top / "refreshed.json"
        if not pr.has_git:
            (self.dir / ".git").rename(self.top / "away")
        try:
            passes, results = self.verdict("--baseline", "costs.json", "--save-baseline", refreshed, env=env)
            if not passes and asks_only_for_a_refresh(results):
                self.counts["baselines refreshed"] += 1
                passes, _ = self.verdict("--baseline", refreshed, env=env)
        finally:
            if not pr.has_git:
                (self.top / "away").rename(self.dir / ".git")
        return passes

    def try_suggested_trailer(self, results: dict) -> None:
        advice, = results["check"]["advice"]
        self.git("commit", "--allow-empty", "-m", "Explain\n\n" + advice[advice.index("Shadercost-Accept"):].replace("REASON", "wanted"))
        passes, _ = self.verdict("--base", "main", env={})
        self.assertTrue(passes, "\n".join([advice, *self.transcript]))
        self.counts["suggested trailers tried"] += 1

    def try_pull_request(self, seed: int, pr: PullRequest) -> None:
        self.transcript = []
        env = self.make_commits(pr)
        by_base, results = self.verdict("--base", "main", env=env)
        by_baseline = self.passes_by_baseline(pr, env)
        self.counts[f"{'dearer' if pr.is_dearer else 'same work'}, {pr.project.compiler}"] += 1
        for mode, passes in ("--base", by_base), ("--baseline", by_baseline):
            fault = f"false {'pass' if passes else 'failure'} by {mode}"
            self.assertEqual(passes, not pr.is_dearer, "\n".join([fault, *self.transcript]))
        if pr.is_dearer and not pr.hiding and seed % 3 == 0:
            self.try_suggested_trailer(results)

    def test_no_false_pass_and_no_false_failure(self) -> None:
        projects: dict[int, Project] = {}
        for seed in chosen_seeds():
            number = seed // PER_PROJECT
            if number not in projects:
                projects = {number: self.start_project(number)}
            pr = random_pull_request(seed, projects[number])
            with self.subTest(seed=seed, steps=" ".join(pr.steps), has_git=pr.has_git):
                self.try_pull_request(seed, pr)
        print(*(f"{count} {what}" for what, count in sorted(self.counts.items())), sep="; ", file=sys.stderr)


if __name__ == "__main__":
    main()
