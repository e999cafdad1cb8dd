"""What the tests of `check` share: a real git repository of shaders that script the stand-in compiler."""

import json
import subprocess
from pathlib import Path

from harness import STAND_IN, Case

CONFIG = "targets: [Mali-G76]\nshaders: [{root: shaders}]\n"


def shader(script: str = "A=6 T=1", body: str = "", head: str = "", name: str = "tint") -> str:
    """`name` fills most lines, so that git takes shaders of different names for different files."""
    return (f"#version 310 es\nprecision mediump float;\n{head}\n// stand-in: {script}\n"
            + "".join(f"// {name} {name} {name} {name} note {line}\n" for line in range(8))
            + f"in vec4 {name};\nout vec4 colour;\nvoid main() {{\n    colour = {name};\n{body}\n}}\n")


def verdicts(results: dict) -> dict[str, str]:
    return {change["shader"]: change["verdict"] for change in results["changes"]}


def notices(results: dict) -> str:
    return "\n".join(results["check"]["notices"])


class RepositoryCase(Case):
    """Starts on `main`, with a config and the shaders a.frag and b.frag, none of it committed."""

    def setUp(self) -> None:
        super().setUp()
        self.log = self.top / "compiles.log"
        self.env |= {"MALIOC": STAND_IN, "STAND_IN_LOG": str(self.log), "GIT_CONFIG_NOSYSTEM": "1"}
        (self.top / "home/.gitconfig").write_text(
            "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
            '[protocol "file"]\nallow = always\n')
        self.git("init")
        self.write("shadercost.yml", CONFIG)
        self.write("shaders/a.frag", shader())
        self.write("shaders/b.frag", shader("A=2", name="glow"))

    def git(self, *args: object, cwd: Path | None = None) -> str:
        done = subprocess.run(["git", *map(str, args)], cwd=cwd or self.dir, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def commit(self, message: str = "Change", cwd: Path | None = None) -> None:
        self.git("add", "--all", cwd=cwd)
        self.git("commit", "--allow-empty", "-m", message, cwd=cwd)

    def branch(self) -> None:
        """Commits what there is as the base, and starts the change."""
        self.commit("Base")
        self.git("checkout", "-b", "topic")

    def check(self, *args: object, **options) -> dict:
        return self.results("check", "--base", "main", *args, **options)

    def compiled(self) -> list[str]:
        calls = map(json.loads, self.log.read_text().splitlines()) if self.log.exists() else []
        return [call["source"] for call in calls if call["source"] is not None]
