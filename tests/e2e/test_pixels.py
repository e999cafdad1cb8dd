"""What `fix` writes draws the same picture, by Mesa's llvmpipe."""

import re
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, ROOT, SHARED, Case, main, needs_shared

RENDER = BUILD / "tests/render/render"
SEEDS = 4
TOLERANCE = 2
FLAGS = ("--compiler", "estimate", "--core", "Mali-G76")

BREAKS_WHEN_LOWERED = """
    #version 310 es
    precision PRECISION float;
    uniform float a, b;
    out vec4 colour;
    void main() { colour = vec4(fract(a * b)); }
"""


def for_gles(text: str) -> str:
    """The renderer speaks only OpenGL ES, which can say what these Vulkan shaders do."""
    text = text.replace("#version 450\n", "#version 310 es\nprecision highp float;\nprecision highp sampler2D;\n")
    return re.sub(r"set = \d+, ", "", text)


@unittest.skipUnless(RENDER.exists(), "the renderer needs libegl-dev and libgles-dev to build")
class Pixels(Case):
    pictures: dict[tuple, bytes] = {}

    def render(self, text: str, *uniforms: str) -> bytes:
        if (text, uniforms) in self.pictures:
            return self.pictures[text, uniforms]
        done = subprocess.run([RENDER, self.write("../drawn.frag", for_gles(text)), str(SEEDS), *uniforms],
                              env=self.env, capture_output=True, timeout=600)
        if done.returncode == 77:
            self.skipTest(done.stderr.decode().strip())
        self.assertEqual(done.returncode, 0, done.stderr.decode() + text)
        self.pictures[text, uniforms] = done.stdout
        return done.stdout

    def difference(self, before: str, after: str, *uniforms: str) -> int:
        return max(abs(a - b) for a, b in zip(self.render(before, *uniforms), self.render(after, *uniforms), strict=True))

    def has_half_floats(self) -> bool:
        """1366.5 times 3 is 4099.5, and a 16-bit float that large has no fraction."""
        high, medium = (BREAKS_WHEN_LOWERED.replace("PRECISION", word) for word in ("highp", "mediump"))
        return self.difference(high, medium, "a=1366.5", "b=3") > 100

    def check_fix(self, shader: Path) -> str | None:
        """The fixed text, once its pixels have been compared; None if there was nothing to fix."""
        before = shader.read_text()
        copy = self.write(shader.name, before.encode())
        self.sc("fix", "--write", copy.name, *FLAGS, status=None)
        after = copy.read_text()
        if after == before:
            return None
        self.assertGreater(len(set(self.render(before))), 4, "a flat picture would hide any difference")
        self.assertLessEqual(self.difference(before, after), TOLERANCE, after)
        return after

    def check_folder(self, folder: Path, least: int) -> None:
        fixed = 0
        for shader in sorted(folder.rglob("*.frag")):
            with self.subTest(shader=str(shader.relative_to(folder))):
                fixed += self.check_fix(shader) is not None
        self.assertGreaterEqual(fixed, least)

    def test_0_mediump_has_16_bits_here(self) -> None:
        if not self.has_half_floats():
            self.skipTest("llvmpipe runs mediump in 32 bits on this processor, so the tests below prove that the "
                          "rewrites keep the algebra, and nothing about precision")

    def test_a_wrong_rewrite_shows(self) -> None:
        right = (ROOT / "fixtures/rules/transform/under_a_condition.frag").read_text()
        self.assertGreater(self.difference(right, right.replace("grade * tap", "tap * grade")), TOLERANCE)

    def test_our_cases(self) -> None:
        self.check_folder(ROOT / "fixtures/rules", 8)

    @needs_shared
    def test_reference_cases(self) -> None:
        self.check_folder(SHARED / "rules/cases", 2)

    @needs_shared
    def test_the_tutorial_blur(self) -> None:
        def longest() -> dict:
            return self.results("run", "before.frag", *FLAGS, status=None)["results"][0]["variants"][0]["longest"]

        shader = SHARED / "malioc/blur/before.frag"
        self.write(shader.name, shader.read_bytes())
        slow = longest()
        text = self.check_fix(shader) or ""
        fast = longest()
        self.assertRegex(text, r"mediump vec4 data")
        self.assertRegex(text, r"\}\s+if \(toneMap\) fragColor \*= colorModulation;")
        self.assertRegex(text, r"(?s)precision highp float;.*\nin vec2 texCoord;.*\tvec2 offsetTexCoord")
        self.assertEqual((slow["bound"], fast["bound"]), (["A"], ["T"]))
        self.assertLessEqual(fast["cycles"]["A"] * 3, slow["cycles"]["A"])


if __name__ == "__main__":
    main()
