"""A warm run gives what a cold one does, whatever was edited. The edits are random, from fixed seeds."""

import os
import random
import sqlite3
from collections.abc import Callable
from contextlib import closing

from harness import ROOT, Case, main

FRAGMENT = """#version 310 es
precision highp float;
uniform mediump sampler2D scene;
uniform mat4 grade;
uniform vec4 tint;
uniform vec2 tap[7];
in vec2 uv;
out vec4 colour;
#include "../lib/tone.glsl"
void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < TAPS; i++) {
        sum += grade * texture(scene, uv + tap[i]);
    }
    colour = tone(sum) * tint;
}
"""
VERTEX = """#version 310 es
in vec4 position;
out vec2 uv;
out vec4 spare;
void main() { uv = position.xy; spare = position * position; gl_Position = position; }
"""
TINTED_VERTEX = VERTEX.replace("void", "uniform vec4 tint;\nvoid").replace("= position; }", "= position * tint; }")
TONE = "vec4 tone(vec4 c) {\n    return c * c;\n}\n"
CAPTURE = (ROOT / "fixtures/example/captures/forest.csv").read_text()

# The states of each file; None is absent. Some are no shader of the project, and matter only to other shaders' patches.
FILES: dict[str, list[str | None]] = {
    "shaders/glow.frag": [FRAGMENT, FRAGMENT.replace("tap[i]);", "tap[i]); // shadercost: ignore loop/hoistable-transform why"),
                          "// moved\n" + FRAGMENT, FRAGMENT.replace("\n", "\r\n")],
    "shaders/haze.frag": [None, FRAGMENT.replace("tone(sum)", "tone(sum * 500.0)")],
    "shaders/glow.vert": [None, VERTEX, TINTED_VERTEX],
    "shaders/glow.geom.txt": [None, ""],
    "shaders/excluded/other.vert": [None, VERTEX, TINTED_VERTEX],
    "shaders/excluded/user.frag": [None, '#include "tone.glsl"\nvoid main() {}\n', "void main() {}\n"],
    "lib/tone.glsl": [TONE, TONE.replace("c * c", "pow(c, vec4(2.2))"), TONE + "// shadercost: ignore no/such-rule why\n"],
    "rules.yml": ["rules: []", "rules: [{id: loop/hoistable-transform, severity: error}]",
                  "rules: [{id: precision/could-be-mediump, exclude: ['lib/**']}]",
                  "rules: [{id: team/tint, pattern: 'tint;', message: tinted}]"],
    "capture.csv": [CAPTURE, "".join(CAPTURE.splitlines(keepends=True)[:20])],
    "draws.csv": ["shader,invocations\nglow.frag,1000\n", "shader,invocations\nglow.frag,10\nhaze.frag,9000\n"],
}
SETTINGS: dict[str, list[str]] = {
    "target": ["{core: Mali-G76, capture: capture.csv, workload: draws.csv}", "Mali-G78"],
    "taps": ["defines: {TAPS: 7}", "permutations: {TAPS: [3, 7]}"],
    "assume": ["{'*': [0, 1]}", "{tint: [0, 1]}"],
    "gate": ["{}", "{fail_on: never, tolerance_percent: 0}"],
}
CONFIG = """cache_dir: ../cache
targets: [{target}]
rules: [rules.yml]
gate: {gate}
shaders: [{{root: shaders, exclude: ['excluded/**', '*.txt'], include_dirs: [lib], {taps}, assume: {assume}}}]
"""


class Warm(Case):
    def setUp(self) -> None:
        super().setUp()
        self.states = dict.fromkeys([*FILES, *SETTINGS], 0)
        for name in self.states:
            self.put(name, 0)

    def put(self, name: str, state: int) -> None:
        self.states[name] = state
        if name in SETTINGS:
            self.write("shadercost.yml", CONFIG.format(**{key: SETTINGS[key][self.states[key]] for key in SETTINGS}))
        elif (text := FILES[name][state]) is None:
            (self.dir / name).unlink(missing_ok=True)
        else:
            # No date tells of an edit.
            os.utime(self.write(name, text.encode()), (1, 1))

    def agree(self) -> dict:
        warm = self.results("run", status=None)
        self.maxDiff = None
        self.assertEqual(warm, self.results("run", "--no-cache", status=None), self.states)
        self.assertEqual(warm, self.results("run", status=None), self.states)
        return warm

    def test_after_random_edits(self) -> None:
        chance = random.Random(7)
        names = [*FILES, *SETTINGS]
        seen = set()
        for name in chance.sample(names, len(names)) + chance.choices(list(FILES), k=8):
            count = len(FILES.get(name) or SETTINGS[name])
            self.put(name, (self.states[name] + chance.randrange(1, count)) % count)
            seen.add(str(self.agree()["findings"]))
        self.assertGreater(len(seen), 10)

    def test_a_tree_that_is_shared_among_threads(self) -> None:
        for number in range(210):
            self.write(f"shaders/many/{number}.frag", f"precision mediump float;\nvoid main() {{ gl_FragColor = sin(gl_FragCoord * {number}.5); }}\n")
        alone = self.results("run", "--no-cache", "--jobs", "1", status=None)
        self.assertGreater(len(alone["results"]), 210)
        for _ in ("cold", "warm"):
            self.assertEqual(self.results("run", "--jobs", "4", status=None), alone)

    def changes_findings(self, edit: Callable[[], object]) -> None:
        before = self.results("run", status=None)
        edit()
        self.assertNotEqual(self.agree()["findings"], before["findings"])

    def test_after_edits_that_change_no_input(self) -> None:
        self.changes_findings(lambda: self.put("shaders/excluded/other.vert", 2))
        self.changes_findings(lambda: self.put("shaders/excluded/other.vert", 1))
        self.changes_findings(lambda: self.put("shaders/glow.frag", 3))
        self.changes_findings(lambda: (self.top / ".git").mkdir())

    def test_after_a_shader_becomes_a_link(self) -> None:
        self.put("shaders/glow.frag", 3)
        (self.dir / "shaders/glow.frag").rename(self.dir / "lib/real.frag")
        self.put("shaders/glow.frag", 3)
        self.changes_findings(self.link_shader)

    def link_shader(self) -> None:
        (self.dir / "shaders/glow.frag").unlink()
        (self.dir / "shaders/glow.frag").symlink_to("../lib/real.frag")

    def test_what_is_done_again(self) -> None:
        """All costs are deleted, so a run that tries a rewrite again shows it by compiling more than the shader."""
        first = self.sc("run", "--format", "json", status=None)
        with closing(sqlite3.connect(self.top / "cache/cache.sqlite", isolation_level=None)) as cache:
            def forget(words: bytes, but: bytes = b"\xff" * 9) -> None:
                ids = [row for row, value in cache.execute("SELECT id, value FROM entries") if words in value and but not in value]
                self.assertTrue(ids)
                cache.executemany("DELETE FROM entries WHERE id = ?", [(row,) for row in ids])

            def compiles() -> int:
                done = self.sc("run", "--format", "json", status=None)
                self.assertEqual(done.stdout, first.stdout)
                return int(done.stderr.split()[1])

            costs, findings, outcomes = b"has_side_effects", b"diff --git", b"Mali-G76"
            forget(costs)
            forget(findings)
            self.assertEqual(compiles(), 1)
            forget(costs)
            forget(outcomes, but=findings)
            self.assertEqual(compiles(), 1)
            forget(findings)
            self.assertGreater(compiles(), 0)


main()
