"""What people read: hotspots, the one-screen report, `explain`, `diff` of two shaders, and the review comment."""

import json
import re

from harness import STAND_IN, Case, main
from repository import RepositoryCase

G78 = ("--core", "Mali-G78")
HEAD = """#version 310 es
precision highp float;
uniform sampler2D image; uniform vec4 kernel[80]; uniform int n;
in vec2 uv; out vec4 colour;
"""
LIT = HEAD + """#include "light.glsl"
void main() {
    colour = light(vec4(uv, 0.0, 1.0));
    for (int i = 0; i < 8; i++) colour += light(colour.yzwx);
}
"""
LIGHT = "vec4 light(vec4 v) {\n    v = v * 0.5 + 1.0;\n    return pow(normalize(v), sin(v));\n}\n"


def taps(count: object, term: str = "texture(image, uv + float(i) * 0.01)", head: str = "") -> str:
    return f"{HEAD}{head}void main() {{\n    colour = vec4(0.0);\n    for (int i = 0; i < {count}; i++)\n        colour += {term};\n}}\n"


def vertex(count: int) -> str:
    return ("#version 310 es\n" + "".join(f"in vec4 a{i};\n" for i in range(count))
            + f"void main() {{ gl_Position = {' + '.join(f'a{i}' for i in range(count))}; }}\n")


def hotspots(results: dict) -> list[dict]:
    return [finding for finding in results["findings"] if finding["rule"] == "cost/hotspot"]


class Hotspots(Case):
    def test_it_names_the_unit_the_lines_the_cause_and_the_room(self) -> None:
        self.write("ao.frag", taps(80, "texture(image, uv + kernel[i].xy)"))
        found, = hotspots(self.results("run", "ao.frag", *G78))
        self.assertEqual((found["unit"], found["line"], found["places"][0]["share"]), ("LS", 8, 1))
        self.assertIn("the uniform array `kernel` is indexed in a loop", found["places"][0]["why"])
        self.assertRegex(found["message"], r"bound by LS at 80\.00 cycles .* can fall to 20\.00 before T bounds it")

    def test_a_line_in_a_function_has_its_call_sites(self) -> None:
        self.write("light.glsl", LIGHT)
        self.write("lit.frag", LIT)
        found, = hotspots(self.results("run", "lit.frag", *G78))
        place = found["places"][0]
        self.assertEqual((place["path"], place["line"], place["function"]), ("light.glsl", 3, "light"))
        self.assertEqual(place["callers"], ["lit.frag:8", "lit.frag:7"], "the busier first")
        for form in "terminal", "markdown", "sarif":
            self.assertRegex(self.sc("run", "lit.frag", *G78, "--format", form).stdout, "called from lit.frag:8, 7")

    def test_the_ten_costliest_of_each_stage_are_chosen_after_shards_merge(self) -> None:
        self.write("shadercost.yml", "targets: [Mali-G78]\nshaders: [{root: ., permutations: {MORE: [0, 1]}}]\n")
        for size in range(2, 15):
            self.write(f"s{size}.frag", taps(f"{10 * size} + MORE"))
        self.write("a.vert", vertex(3))
        whole = self.results("run")
        self.assertEqual([finding["shaders"] for finding in hotspots(whole)], [[f"s{size}.frag"] for size in range(14, 4, -1)] + [["a.vert"]])
        self.assertIn("MORE=1", hotspots(whole)[0]["message"])
        for shard in 1, 2, 3:
            self.sc("run", "--shard", f"{shard}/3", "--output", f"{shard}.json")
        self.assertEqual(self.results("merge", "3.json", "1.json", "2.json")["findings"], whole["findings"])

    def test_it_is_no_fault(self) -> None:
        self.write("shadercost.yml", "targets: [Mali-G78]\nshaders: [{root: .}]\ngate: {fail_on: note}\n")
        self.write("a.vert", vertex(2))
        self.sc("run", "--output", "old.json")
        self.sc("check", "--baseline", "base.json", "--update")
        self.assertNotIn("hotspot", (self.dir / "base.json").read_text())
        self.write("b.vert", vertex(1))
        self.sc("run", "--output", "new.json")
        self.assertEqual(len(hotspots(json.loads((self.dir / "new.json").read_text()))), 2)
        self.assertEqual(hotspots(self.results("diff", "old.json", "new.json", status=None)), [])
        self.write("b.vert", "// shadercost: ignore cost/hotspot known\n" + vertex(1))
        self.assertEqual([finding["path"] for finding in self.results("run")["findings"]], ["a.vert"])


def is_listed(finding: dict) -> bool:
    return not (finding.get("is_quiet") or finding.get("saves_nothing"))


GRID = "for (int j = 0; j < 7; j++) colour += texture(image, uv + vec2(i, j) * 0.01)"
MESH = """#version 310 es
uniform mat4 mvp; uniform mat3 turn; in vec4 place; in vec3 normal, tangent, side;
out vec3 n, t, s; out vec4 a, b;
void main() {
    gl_Position = mvp * place;
    n = normalize(turn * normal);
    t = normalize(turn * tangent);
    s = normalize(turn * side);
    a = place.yzwx;
    b = place.zwxy;
}
"""
BONES = """#version 450
layout(binding = 0) readonly buffer Skeleton { mat4 bones[]; };
layout(location = 0) in vec4 place; layout(location = 1) in vec4 weights; layout(location = 2) in ivec4 joints;
void main() {
    gl_Position = weights.x * (bones[joints.x] * place) + weights.y * (bones[joints.y] * place)
                + weights.z * (bones[joints.z] * place) + weights.w * (bones[joints.w] * place);
}
"""
QUAD = ("#version 310 es\nin vec2 corner;\n" + "".join(f"out vec2 tap{i};\n" for i in range(9))
        + "void main() {\n    gl_Position = vec4(corner, 0.0, 1.0);\n" + "".join(f"    tap{i} = corner + {i}.5;\n" for i in range(9)) + "}\n")
SIZE = "vec2(textureSize(image, 0))"


class Cures(Case):
    def test_taps_are_to_be_merged_only_where_they_are_known_to_be_neighbours(self) -> None:
        def written_out(term: str, places: range) -> str:
            return HEAD + "void main() { colour = " + " + ".join(term % place for place in places) + "; }\n"

        def from_table(*places: float) -> str:
            head = f"const float at[4] = float[]{places};\n"
            return taps(4, f"texture(image, uv + vec2(0, at[i]) / {SIZE})", head)

        offset = "textureOffset(image, uv, ivec2(%d, 0))"
        stepped = taps(8, "texture(image, at), at.y += texel.y").replace("colour = vec4", f"vec2 at = uv, texel = 1.0 / {SIZE}; colour = vec4")
        cases = {
            "offsets": (written_out(offset, range(-3, 4)), True),
            "fetches": (taps(8, "texelFetch(image, ivec2(gl_FragCoord.xy) + ivec2(0, i - 4), 0) * kernel[i]"), True),
            "stepped": (stepped, True),
            "table": (from_table(-1.0, 0.0, 1.0, 2.0), True),
            "level": (taps(8, "textureLod(image, uv + vec2(i, 0) / vec2(textureSize(image, n)), float(n))"), True),
            "merged": (from_table(-3.2, -1.4, 1.4, 3.2), False),
            "every_other": (written_out(offset, range(-6, 7, 2)), False),
            "number": (taps(8), False),
            "uniform": (taps(8, "texture(image, uv + vec2(i, 0) * texelSize)", "uniform vec2 texelSize;\n"), False),
            "radius": (taps(8, f"texture(image, uv + vec2(i * n, 0) / {SIZE})"), False),
            "diagonal": (taps(8, f"texture(image, uv + float(i) / {SIZE})"), False),
            "other_axis": (taps(8, f"texture(image, uv + vec2(i, 0) / {SIZE}.y)"), False),
            "other_level": (taps(8, f"textureLod(image, uv + vec2(i, 0) / {SIZE}, 2.0)"), False),
            "other_size": (taps(8, "texture(image, uv + vec2(i, 0) / vec2(textureSize(mask, 0)))", "uniform sampler2D mask;\n"), False),
            "cut_off": (taps(8, "texelFetch(image, ivec2(uv.x + float(i) * 0.5) * ivec2(2, 0), 0)"), False),
        }
        for name, (text, is_merged) in cases.items():
            self.write(f"{name}.frag", text)
            with self.subTest(name):
                self.assertEqual("bilinear" in self.sc("explain", f"{name}.frag", *G78).stdout, is_merged)

    def test_the_advice_follows_from_the_lines(self) -> None:
        cases = {  # the shader, what its advice says, and what it must not
            "grid.frag": (taps(7).replace("colour += texture(image, uv + float(i) * 0.01)", GRID), "two 1D passes take about 14", "half as many"),
            "blur.frag": (taps(32, f"texture(image, uv + vec2(i, 0) / {SIZE})"), "32 samples of `image` are only weighted and added", "1D"),
            "darkest.frag": (taps(32, "min(colour, texelFetch(image, ivec2(i, 0), 0).x)"), "`textureGather`", "bilinear"),
            "sparse.frag": (taps(32, "min(colour, texture(image, uv + float(i) * 0.01).x)"), "runs 32 times", "`textureGather`"),
            "chase.frag": (taps(32, "texture(image, colour.xy)"), "runs 32 times", "bilinear"),
            "table.frag": (taps(100, "pow(colour, vec4(sin(sqrt(float(i))), cos(exp(float(i))), 1.0, 1.0))"), "`const` array", "CPU"),
            "gamma.frag": (taps(32, "pow(texture(image, uv + float(i)), vec4(2.2))"), "gamma curve", "half as many"),
            "curve.frag": (taps(32, "pow(abs(colour.yzwx + uv.x), vec4(2.2))"), "runs 32 times", "gamma"),
            "octaves.frag": (taps(32, "texture(image, uv * float(i))"), "runs 32 times", "bilinear"),
            "noise.frag": (taps(32, "fract((colour.yzwx * 34.0 + uv.x) * colour * (colour.wxyz + uv.y))"), "runs 32 times", "mediump"),
            "bones.vert": (BONES, "each matrix of `bones` takes four loads", "uniform"),
            "mesh.vert": (MESH, "`n`, `t`, `s` are directions", "`a`"),
        }
        for name, (text, _, _) in cases.items():
            self.write(name, text)
        found = {finding["shaders"][0]: finding for finding in hotspots(self.results("run", ".", *G78))}
        for name, (_, said, unsaid) in cases.items():
            with self.subTest(name):
                self.assertIn(said, found[name]["advice"])
                self.assertNotIn(unsaid, found[name]["advice"])
                self.assertTrue(is_listed(found[name]))
        self.assertRegex(found["bones.vert"]["places"][0]["why"], "^loads from `bones`")
        self.assertRegex(self.sc("explain", "grid.frag", *G78).stdout, r"What to try\n  grid\.frag:8 \(100% of T\): 49 samples")

    def test_a_loop_that_a_uniform_ends_is_not_taken_to_reach_its_limit(self) -> None:
        self.write("a.frag", taps(2048, "texture(image, uv + float(i)); if (i == n) break").replace("i++)", "i++) {") + "}\n")
        self.write("b.frag", (self.dir / "a.frag").read_text().replace("2048", "1024").replace("float(i))", "float(i) * 2.0)"))
        costliest, other = hotspots(self.results("run", ".", *G78))
        self.assertRegex(costliest["message"], r"with loops at their limits, and \d\.\d\d if uniforms end them after 4 trips")
        self.assertIn("`n` ends this loop", costliest["advice"])
        self.assertEqual((is_listed(costliest), is_listed(other), costliest.get("also_in")), (True, False, None))

    def test_no_cure_is_given_that_the_shader_cannot_take(self) -> None:
        self.write("web.frag", taps(32, "min(colour, texture(image, uv + float(i) * 0.01).x)").replace("310", "300"))
        self.write("edges.frag", f"{HEAD}void main() {{\n    mat3 m;\n    for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++)\n"
                   "        m[i][j] = length(texture(image, uv + vec2(i, j)));\n    colour = vec4(determinant(m));\n}\n")
        self.write("feedback.vert", MESH.replace("gl_Position = mvp * place;", ""))
        found = {finding["shaders"][0]: finding["advice"] for finding in hotspots(self.results("run", ".", *G78))}
        self.assertNotIn("textureGather", found["web.frag"])
        self.assertNotIn("half as many", found["edges.frag"])
        self.assertNotIn("mediump", found["feedback.vert"])

    def test_cheap_shaders_and_repeats_are_only_counted(self) -> None:
        self.write("quad.vert", QUAD)
        self.write("cheap.frag", taps(5))
        self.write("light.glsl", LIGHT)
        for name, trips in ("a", 40), ("b", 20):
            self.write(f"{name}.frag", taps(trips, "light(colour + uv.x)", '#include "light.glsl"\n'))
        found = hotspots(self.results("run", ".", *G78))
        self.assertEqual(len(found), 4)
        self.assertEqual([(each["shaders"], each["also_in"]) for each in found if is_listed(each)], [(["a.frag"], ["b.frag"])])
        self.assertEqual(self.sc("run", ".", *G78, "--verbose").stdout.count("[cost/hotspot]"), 4)


class Quiet(Case):
    def test_a_late_depth_test_is_listed_where_there_is_something_to_do(self) -> None:
        cases = {"if (uv.x > 0.5) discard;": None, "gl_FragDepth = uv.x;": None,
                 "if (n == 1 && uv.x > 0.5) discard;": "`n` switches", "if (n == 1) { if (uv.x > 0.5) discard; }": "`n` switches",
                 "if (n == 1 && length(uv) > 0.5) discard;": "`n` switches", "if (n == 1 || uv.x > 0.5) discard;": None,
                 "if (n == 1) discard; if (uv.x > 0.5) discard;": None,
                 "gl_FragDepth = gl_FragCoord.z;": "delete the write", "gl_FragDepth = gl_FragCoord.z - 0.001;": "depth bias"}
        for i, statement in enumerate(cases):
            self.write(f"{i}.frag", f"{HEAD}void main() {{\n    colour = uv.xyxy;\n    {statement}\n}}\n")
        found = {each["path"]: each for each in self.results("run", ".", *G78)["findings"] if each["rule"] == "depth/late-zs"}
        for i, (statement, cure) in enumerate(cases.items()):
            with self.subTest(statement):
                self.assertEqual(is_listed(found[f"{i}.frag"]), cure is not None)
                self.assertIn(cure or "", found[f"{i}.frag"]["advice"])

    def test_copies_of_a_loop_are_listed_once_although_their_figures_differ(self) -> None:
        self.write("a.frag", taps("n"))
        self.write("b.frag", taps("n", "texture(image, uv + float(i)) * texture(image, uv - float(i))"))
        self.write("c.frag", taps("n").replace("i < n; i++", "i < n; i += 2"))
        found = [each for each in self.results("run", ".", *G78)["findings"] if each["rule"] == "cost/unbounded-path"]
        self.assertEqual(sorted(sorted(each["shaders"] + each.get("also_in", [])) for each in found if is_listed(each)),
                         [["a.frag", "b.frag"], ["c.frag"]])

    def test_no_range_is_suggested_that_the_shader_contradicts(self) -> None:
        for name, limit in ("fits", "0.5"), ("contradicts", "2.5"):
            self.write(f"{name}.frag", f"{HEAD}uniform vec4 params; in vec4 tint;\nvoid main() {{\n    colour = texture(image, uv) * tint;\n"
                       f"    if (params.w > {limit}) colour *= params.x;\n}}\n")
        lines = {each["path"]: each.get("assume", "") for each in self.results("run", ".", *G78)["findings"] if "mediump" in each["rule"]}
        self.assertIn("params", lines["fits.frag"])
        self.assertNotIn("params", lines.get("contradicts.frag", ""))


class QuietInACheck(RepositoryCase):
    def test_a_quiet_finding_is_counted_and_a_check_lists_it_while_it_is_new(self) -> None:
        self.write("shadercost.yml", "compiler: estimate\ntargets: [Mali-G78]\nshaders: [{root: shaders}]\n")
        opaque = f"{HEAD}void main() {{\n    colour = texture(image, uv);\n}}\n"
        self.write("shaders/leaf.frag", opaque)
        self.branch()
        self.write("shaders/leaf.frag", opaque.replace("}\n", "    if (colour.a < 0.5) discard;\n}\n"))
        self.commit()
        for form in "terminal", "markdown", "sarif":
            self.assertIn("the shader discards", self.sc("check", "--base", "main", "--format", form, status=None).stdout)
            self.assertNotIn("the shader discards", self.sc("run", "--format", form).stdout)
        self.assertIn("1 minor or repeated finding", self.sc("run").stdout)
        self.assertIn("the shader discards", self.sc("run", "--verbose").stdout)
        self.assertIn("the shader discards", self.sc("run", "--fail-on", "note", status=1).stdout)


class Advice(Case):
    def found(self, name: str, text: str, rule: str) -> dict:
        self.write(name, text)
        return next(finding for finding in self.results("run", name, *G78)["findings"] if finding["rule"] == rule)

    def test_advice_has_its_cycles_and_is_listed_only_where_they_bound_the_shader(self) -> None:
        bound = self.found("a.frag", taps(80, "texture(image, uv + kernel[i].xy)"), "uniform/dynamic-index")
        self.assertEqual((bound["stake"]["cycles"], bound.get("saves_nothing")), (60, None))
        self.assertIn("60.00 LS cycles at stake", self.sc("run", "a.frag", *G78).stdout)
        idle = self.found("b.frag", taps(80, "pow(sin(colour), exp(kernel[i] * uv.x))"), "uniform/dynamic-index")
        self.assertTrue(idle["saves_nothing"])
        self.assertNotIn("dynamic-index", self.sc("run", "b.frag", *G78).stdout)

    def test_no_more_is_at_stake_than_brings_the_unit_down_to_the_next(self) -> None:
        self.write("a.frag", taps(80, "texture(image, uv + kernel[i].xy)"))
        results = self.results("run", "a.frag", *G78)
        stake = next(finding["stake"] for finding in results["findings"] if finding["rule"] == "uniform/dynamic-index")
        cycles = results["results"][0]["variants"][0]["longest"]["cycles"]
        self.assertEqual((cycles["LS"], cycles["T"], stake["cycles"]), (80, 20, 60))

    def test_every_access_to_an_array_on_the_stack_is_at_stake(self) -> None:
        text = (f"{HEAD}void main() {{\n    vec4 all[64];\n    for (int i = 0; i < 64; i++) all[i] = uv.xyxy * float(i);\n"
                "    colour = all[int(uv.x)];\n}\n")
        found = self.found("a.frag", text, "registers/stack-array")
        self.assertEqual((found["line"], is_listed(found)), (8, True))
        self.assertGreater(found["stake"]["cycles"], 0.9 * found["stake"]["cost"])

    def test_the_loads_of_an_image_are_at_stake_and_not_the_store_beside_them(self) -> None:
        text = ("#version 310 es\nlayout(local_size_x = 8, local_size_y = 8) in;\n"
                "layout(rgba8, binding = 0) uniform readonly highp image2D a;\nlayout(rgba8, binding = 1) uniform writeonly highp image2D b;\n"
                "void main() {\n    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n    vec4 first = imageLoad(a, at);\n"
                "    imageStore(b, at, first + imageLoad(a, at + 1) + imageLoad(a, at + 2));\n}\n")
        stake = self.found("a.comp", text, "texture/read-only-image")["stake"]
        self.assertEqual((stake["cycles"], stake["cost"]), (3, 4))

    def test_an_array_that_several_lines_index_is_one_finding(self) -> None:
        self.write("a.frag", f"{HEAD}void main() {{\n    for (int i = 0; i < 79; i++) {{\n"
                   "        colour += texture(image, uv + kernel[i].xy);\n        colour *= kernel[i + 1];\n    }\n}\n")
        found = [each["line"] for each in self.results("run", "a.frag", *G78)["findings"] if each["rule"] == "uniform/dynamic-index"]
        self.assertEqual(found, [7])

    def test_a_late_depth_test_names_its_line_and_cause(self) -> None:
        for statement, cause in (("if (uv.x > 0.5) discard;", "discards"), ("gl_FragDepth = uv.x;", "writes depth"),
                                 ("hits += 1u;", "writes memory")):
            text = f"{HEAD}layout(std430) buffer B {{ uint hits; }};\nvoid main() {{\n    colour = uv.xyxy;\n    {statement}\n}}\n"
            found = self.found("a.frag", text, "depth/late-zs")
            self.assertEqual((found["line"], found["message"].split(":")[0]), (8, f"the shader {cause}"))
            self.assertEqual("early_fragment_tests" in found["advice"], cause == "writes memory")


class Terminal(Case):
    def test_any_tree_fits_on_a_screen_with_its_stages_apart(self) -> None:
        self.write("rules.yml", "rules:\n" + "".join(
            f"  - {{id: team/rule-{i}, severity: warning, when: cycles > 0, message: said {i}}}\n" for i in range(25)))
        for i in range(30):
            self.write(f"f{i}.frag", taps(i + 2))
            self.write(f"v{i}.vert", vertex(i % 8 + 1))
            self.write(f"broken{i}.frag", taps(f"missing{i}"))
        cores = [word for core in "T880 G52 G76 G57 G78 G710 G715 G720".split() for word in ("--core", f"Mali-{core}")]
        text = self.sc("run", ".", "--rules", "rules.yml", *cores, status=1).stdout
        self.assertLessEqual(text.count("\n"), 60)
        self.assertRegex(text, r"fragment shader: \d+ of 30 .*\nf29\.frag (.*\n)+vertex shader: \d+ of 30 .*\nv15\.vert")
        self.assertRegex(text, r"team/rule-0 60")
        self.assertRegex(text, r"broken0\.frag:7: error")
        self.assertRegex(text, r"Failed: .*240 did not compile")
        self.assertEqual(self.sc("run", ".", *cores, "--verbose", status=1).stdout.count("missing"), 30)

    def test_the_example_fits_too(self) -> None:
        done = self.sc("run", "--config", STAND_IN.rsplit("/tests/", 1)[0] + "/fixtures/example/shadercost.yml")
        self.assertLessEqual((done.stdout + done.stderr).count("\n"), 60)
        self.assertIn("Mali-G52, Mali-G76 (estimate): 7.59 -> 4.50 cycles, now bound by T", done.stdout)

    def test_a_finding_that_saves_nothing_is_only_counted(self) -> None:
        self.write("a.vert", vertex(1))
        results = self.results("run", "a.vert", *G78)
        results["findings"] = [{"rule": "team/idle", "severity": "warning", "path": "a.vert", "line": 2, "message": "pointless",
                                "shaders": ["a.vert"], "cores": [], "saves_nothing": True}]
        self.write("results.json", json.dumps(results))
        for form in "terminal", "markdown", "github", "sarif", "gitlab", "junit":
            self.assertNotIn("pointless", self.sc("report", "results.json", "--format", form).stdout)
        self.assertIn("1 finding would save nothing", self.sc("report", "results.json").stdout)
        self.write("results.json", json.dumps(results | {"fail_on": "warning"}))
        self.assertIn("pointless", self.sc("report", "results.json", status=1).stdout)

    def test_explain_leads_with_the_hot_places_and_folds_the_rest(self) -> None:
        self.write("light.glsl", "// a note\n" * 300 + LIGHT)
        self.write("lit.frag", LIT + "// a note\n" * 500)
        text = self.sc("explain", "lit.frag", *G78).stdout
        self.assertLess(text.count("\n"), 50)
        self.assertRegex(text, r"Costliest lines in A\n +\d+% +[\d.]+  light\.glsl:303 in `light`[\s\S]*`light` \(light\.glsl:303\)")
        self.assertIn("501 lines with no cost", text)
        self.assertGreater(self.sc("explain", "lit.frag", *G78, "--verbose").stdout.count("\n"), 800)

    def test_diff_of_two_shaders_is_by_unit_and_by_line(self) -> None:
        self.write("before.frag", taps(8))
        self.write("after.frag", taps(4).replace("    colour = vec4(0.0);", "    // fewer\n    colour = vec4(0.0);"))
        text = self.sc("diff", "before.frag", "after.frag", *G78).stdout
        self.assertRegex(text, r"Mali-G78 +improved +2\.00 T -> 1\.00 T \(-50%\)")
        self.assertRegex(text, r" 7 +- +for \(int i = 0; i < 8.*\n.* 8 +\+ +for \(int i = 0; i < 4.*\n.*2\.00 -> 1\.00 +8 +9 +colour \+=")
        self.assertNotIn("precision highp", text.split("Lines that differ")[1].split("\n\n")[0])
        results = self.results("diff", "after.frag", "before.frag", *G78, status=1)
        self.assertEqual([listing["shader"] for listing in results["listings"]], ["after.frag", "before.frag"])
        self.write("a.vert", vertex(1))
        self.assertIn("mean different things", self.sc("diff", "a.vert", "after.frag", status=2).stderr)


class ReviewComment(RepositoryCase):
    def test_it_leads_with_the_cause_and_has_a_row_for_each_shader(self) -> None:
        self.write("shadercost.yml", "compiler: estimate\ntargets: [Mali-G52, Mali-G78]\n"
                   "shaders: [{root: shaders, permutations: {FOG: [0, 1]}}]\n")
        for i in range(14):
            self.write(f"shaders/s{i}.frag", taps(f"TAPS + {i}", head='#include "quality.glsl"\n'))
        self.write("shaders/quality.glsl", "// how many\n#define TAPS 4\n")
        self.branch()
        self.write("shaders/quality.glsl", "// how many samples\n#define TAPS 8\n")
        self.commit()
        text = self.sc("check", "--base", "main", "--format", "markdown", status=1).stdout
        unfolded, folded = text.split("<details>")
        self.assertLessEqual(unfolded.count("\n") + 1, 25)
        self.assertIn(self.git("rev-parse", "HEAD")[:10], unfolded)
        self.assertRegex(unfolded, r"Cause:\*\* the edit to `shaders/quality\.glsl:2` \(in 14 shaders\)[\s\S]*Cost:[\s\S]*To do:[\s\S]*\| Shader")
        self.assertRegex(unfolded, r"To do:.*: `Shadercost-Accept: .*: REASON`\n")
        self.assertNotIn("costliest changed line", unfolded)
        self.assertIn("A arithmetic, LS load/store", unfolded)
        self.assertEqual([len(re.findall(r"^\| `", part, re.M)) for part in (unfolded, folded)], [10, 4])
        self.assertRegex(unfolded, r"Mali-G52 \| 4 results")


if __name__ == "__main__":
    main()
