"""The hooks of .pre-commit-hooks.yaml, run by the real pre-commit from real commits and pushes."""

import re
import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT, main
from repository import RepositoryCase, shader

ACCEPT = "shaders/a.frag: art asked for it"


class Hooks(RepositoryCase):
    def install(self, hook_id: str, stage: str) -> None:
        """As of the checkout's last commit."""
        revision = self.git("rev-parse", "HEAD", cwd=ROOT).strip()
        self.write(".pre-commit-config.yaml", f"repos: [{{repo: '{ROOT}', rev: '{revision}', hooks: [{{id: {hook_id}}}]}}]\n")
        self.env["PATH"] = f"{Path(PROGRAM).parent}:{self.env['PATH']}"
        subprocess.run(["pre-commit", "install", "--hook-type", stage], cwd=self.dir, env=self.env, check=True, capture_output=True)
        self.git("add", "--all")

    def stopped(self, *words: str) -> str:
        done = subprocess.run(["git", *words], cwd=self.dir, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_the_manuals_config_works_as_it_is_pasted(self) -> None:
        block = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/hooks.md").read_text(), re.S)[1]
        revision = self.git("rev-parse", "HEAD", cwd=ROOT).strip()
        self.write(".pre-commit-config.yaml", re.sub(r"rev: .*", f"rev: '{revision}'", block.replace("ADDRESS", str(ROOT))))
        self.env["PATH"] = f"{Path(PROGRAM).parent}:{self.env['PATH']}"
        self.branch()
        said = subprocess.run(["pre-commit", "install"], cwd=self.dir, env=self.env, check=True, capture_output=True, text=True).stdout
        self.assertEqual(said.count("installed at"), 3)
        self.write("shaders/a.frag", shader("A=9"))
        self.assertIn("regressed", self.stopped("commit", "-am", "Costlier"))

    def test_commits(self) -> None:
        self.write("shaders/light.glsl", "float light() { return 1.0; }\n")
        self.write("shaders/b.frag", shader("error=1", head='#include "light.glsl"'))
        self.install("shadercost-check", "pre-commit")
        self.assertIn("exit code: 1", self.stopped("commit", "-m", "A first commit that does not compile"))
        self.write("shaders/b.frag", shader(head='#include "light.glsl"'))
        self.write("shaders/scratch.frag", shader("error=1"))
        self.git("commit", "-am", "A first commit, beside a scratch file")

        self.git("rm", "shaders/light.glsl")
        self.assertIn("light.glsl", self.stopped("commit", "-m", "Only delete an include"))
        self.git("reset", "--hard")

        self.write("shaders/a.frag", shader("A=30"))
        self.assertIn("SHADERCOST_ACCEPT=", self.stopped("commit", "-am", "Slower"))
        self.env["SHADERCOST_ACCEPT"] = ACCEPT
        self.git("add", "shaders/scratch.frag")
        self.git("commit", "-m", "Slower, and without the other staged file", "shaders/a.frag")

    def test_a_trailer_in_the_message_accepts(self) -> None:
        self.branch()
        self.install("shadercost-check-message", "commit-msg")
        self.write("shaders/a.frag", shader("A=30"))
        self.assertIn("1 regressed", self.stopped("commit", "-am", "Slower\n\nShadercost-Accept: shaders/b.frag: another shader"))
        self.git("commit", "-am", f"Slower\n\nShadercost-Accept: {ACCEPT}")
        self.git("checkout", "main")
        self.git("checkout", "topic", "--", ".pre-commit-config.yaml")
        self.git("commit", "--no-verify", "-m", "Other work")
        self.git("merge", "--no-edit", "topic")

    def test_pushes(self) -> None:
        self.git("init", "--bare", self.top / "remote")
        self.git("remote", "add", "origin", self.top / "remote")
        self.install("shadercost-check", "pre-push")
        self.branch()
        self.git("push", "origin", "main")

        self.write("shaders/a.frag", shader("A=30"))
        self.commit("Slower")
        self.commit("Harmless")
        self.git("checkout", "main", "--", "shaders/a.frag")
        self.assertIn("1 regressed", self.stopped("push", "origin", "topic"))
        self.git("reset", "--hard")
        self.commit(f"Accept\n\nShadercost-Accept: {ACCEPT}")
        self.git("checkout", "main")
        self.git("push", "origin", "topic")

        self.write("shaders/b.frag", shader("A=30", name="glow"))
        self.commit("Someone else's regression")
        self.git("push", "--no-verify", "origin", "main")
        self.git("checkout", "topic")
        self.git("merge", "--no-edit", "main")
        self.git("push", "origin", "topic")

    def test_the_sweep_leaves_out_a_scratch_file(self) -> None:
        self.install("shadercost-run", "pre-commit")
        self.write("shaders/scratch.frag", shader("error=1"))
        self.git("commit", "-m", "First")


if __name__ == "__main__":
    main()
