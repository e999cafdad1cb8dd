"""Loops are costed by how often they run, in `run` and in `check`, with both compilers."""

import os
import random
import re
import subprocess
from typing import NamedTuple

from harness import main
from repository import RepositoryCase

HEAD = """#version 310 es
precision highp float;
uniform sampler2D image; uniform int n; uniform int m; uniform float r;
in vec2 uv; out vec4 colour;
void main() {
    vec4 s = vec4(uv, 0.5, 1.0);
"""
TAP = "s += texture(image, uv + float(i) * 0.01);"
TWO_TAPS = TAP + " s += texture(image, uv - float(i) * 0.01);"
MARCH = "float t = uv.x; while (t < r) { t += texture(image, vec2(t)).x; %s } s.x += t;"
OUTSIDE = "s.w += texture(image, uv.yx).x + texture(image, uv.xx).y + texture(image, uv.yy).z;\n"
EARLY = TAP + " if (s.x > r) break;"
HIT = "s += texture(image, s.xy) + texture(image, s.yz) + texture(image, s.zw) + texture(image, s.wx);"
ROLLED = "// stand-in: A=0.5 T=0.5 longest=none\n"


def loop(bound: object, body: str = TAP, step: str = "i++") -> str:
    return f"for (int i = 0; i < {bound}; {step}) {{ {body} }}\n"


def limited(limit: int, body: str = TAP) -> str:
    return loop(limit, "if (i >= n) break; " + body)


def tiers(middle: int) -> str:
    return f"int taps; switch (m) {{ case 0: taps = 4; break; case 1: taps = {middle}; break; default: taps = 32; }}\n"


def twice(inner: str) -> str:
    return f"for (int j = 0; j < 2; j++) {{ s = s.yzwx; {inner} }}\n"


def assume(what: str) -> str:
    return f"// shadercost: assume {what}\n"


def shader(body: str) -> str:
    return f"{HEAD}{body}\n    colour = s;\n}}\n"


class Row(NamedTuple):
    before: str
    after: str
    verdict: str
    reason: str = ""


ROWS = {
    "more": Row(loop(100), loop(200), "regressed", "from 50.00 to 100.00"),
    "fewer": Row(loop(200), loop(100), "improved"),
    "now_unrolled": Row(loop(100), loop(4), "improved", "unrolled on one side only"),
    "now_rolled": Row(loop(4), loop(100), "regressed"),
    "hit_moved_in": Row(loop(100, EARLY) + f"if (s.x > r) {{ {HIT} }}", loop(100, f"{TAP} if (s.x > r) {{ {HIT} break; }}"), "unchanged"),
    "hit_moved_in_unrolled": Row(loop(8, EARLY) + f"if (s.x > r) {{ {HIT} }}", loop(8, f"{TAP} if (s.x > r) {{ {HIT} break; }}"), "unchanged"),
    "hit_in_every_trip": Row(loop(8, f"{TAP} if (s.x > r) {{ {HIT} break; }}"), loop(8, f"{TAP} if (s.x > r) {{ {HIT} continue; }}"), "regressed"),
    "hit_dearer": Row(loop(8, f"{TAP} if (s.x > r) {{ {HIT} break; }}"), loop(8, f"{TAP} if (s.x > r) {{ {HIT} {HIT} break; }}"), "regressed"),
    "only_rolled": Row(loop(64), loop(65), "unchanged"),
    "twice_the_taps": Row(loop("n"), loop("2 * n"), "regressed", "at n = 64"),
    "many_taps_doubled": Row(loop("200 * n"), loop("400 * n"), "regressed", "at n = 1,"),
    "half_the_taps": Row(loop("n"), loop("n", step="i += 2"), "improved"),
    "paired_taps": Row(loop("n"), loop("n", TWO_TAPS, "i += 2"), "unchanged"),
    "dearer_body": Row(loop("n"), loop("n", TWO_TAPS), "regressed", "at n = 64"),
    "dearer_outside": Row(loop("n", TWO_TAPS * 2), OUTSIDE + loop("n - 1", TWO_TAPS * 2) + OUTSIDE.replace("uv", "s"), "regressed", "at n = 4"),
    "limit_raised": Row(limited(8), limited(32), "regressed"),
    "second_limit_raised": Row(loop("min(n, 8)") + loop("min(n, 20)"), loop("min(n, 8)") + loop("min(n, 60)"), "regressed", "from 14.00 to 34.00"),
    "limit_raised_but_assumed": Row(assume("n = 4") + limited(100), assume("n = 4") + limited(200), "unchanged"),
    "limit_removed": Row(loop("min(n, 8)"), loop("n"), "regressed"),
    "limit_added": Row(loop("n"), loop("min(n, 8)"), "improved"),
    "switched_on_and_dearer": Row(loop("20 && m == 3"), loop("20 && m == 3", TWO_TAPS), "regressed"),
    "switched_on_and_longer": Row(loop("20 && m == 3"), loop("200 && m == 3"), "regressed"),
    "switched_on_and_shorter": Row(loop("200 && m == 3"), loop("100 && m == 3"), "improved"),
    "switch_behind_arithmetic": Row(loop("(3 * m == 21 ? n : 0)"), loop("(3 * m == 21 ? n : 0)", TWO_TAPS), "regressed", "at n = 64"),
    "switch_turned_round": Row(loop("20 && m == 1"), loop("20 && m != 1"), "regressed", "at m = 2"),
    "switch_widened": Row(loop("20 && r > 0.5"), loop("20 && r > 0.25"), "regressed", "at r = 0.251"),
    "switch_narrowed": Row(loop("20 && m > 2"), loop("20 && m > 3"), "improved"),
    "switch_renamed": Row(loop("20 && m == 1"), loop("20 && n == 1"), "unchanged"),
    "one_setting_longer": Row(loop("(m == 7 ? n : int(r))"), loop("(m == 7 ? 2 * n : int(r))"), "regressed", "m = 7"),
    "second_setting_dearer": Row(loop("20 && m == 1") + loop("20 && m == 2"), loop("20 && m == 1") + loop("20 && m == 2", TWO_TAPS), "regressed", "at m = 2"),
    "case_raised": Row(tiers(8) + loop("taps"), tiers(24) + loop("taps"), "regressed", "at m = 1"),
    "case_as_a_choice": Row(tiers(8) + loop("taps"), loop("(m == 0 ? 4 : m == 1 ? 8 : 32)"), "unchanged"),
    "table_raised_under_a_limit": Row(loop("min(int[](4, 8, 16)[m], 64)"), loop("min(int[](4, 16, 16)[m], 64)"), "regressed", "at m = 1"),
    "bit_clear_longer": Row(loop("((m & 4) != 0 ? 32 : 4)"), loop("((m & 4) != 0 ? 32 : 24)"), "regressed"),
    "cheap_setting_removed": Row(loop("(m == 2 ? 4 * n : n)"), loop("4 * n"), "regressed"),
    "cheap_constant_removed": Row(loop("(m == 2 ? 32 : 4)"), loop(32), "regressed"),
    "test_moved_out": Row(loop("n", "if (m != 3) break; " + TAP), "if (m == 3) " + loop("n"), "unchanged"),
    "test_widened": Row(loop("n", "if (m != 3) break; " + TAP), loop("n", "if (m < 3) break; " + TAP), "regressed", "m = 4"),
    "float_flag_reworded": Row(loop("(r > 0.5 ? 16 : 8)"), loop("(r < 0.5 ? 8 : 16)"), "unchanged"),
    "limited_count_renamed": Row(loop("min(n, 32)"), loop("min(m, 32)"), "unchanged"),
    "step_switch_renamed": Row(loop("n", step="i += m == 0 ? 2 : 1"), loop("n", step="i += r == 0.0 ? 2 : 1"), "unchanged"),
    "other_loops_count": Row(loop("n") + loop("m", TWO_TAPS), loop("n") + loop("n", TWO_TAPS), "regressed", "n = 64, m = 4"),
    "dear_setting_added": Row(loop(16), loop("(m == 2 ? 64 : 16)"), "incomparable", "assume m = 2"),
    "made_constant": Row(loop("n"), loop(12), "unchanged"),
    "made_constant_and_dearer": Row(loop("n"), loop(12, TWO_TAPS), "regressed"),
    "made_constant_above_assumed": Row(assume("n = 4") + loop("n"), loop(12), "regressed"),
    "one_of_two_made_constant": Row(loop("n") + loop("n", TWO_TAPS), loop("n") + loop(9, TWO_TAPS), "unchanged"),
    "made_run_time": Row(loop(9), loop("n"), "incomparable", "`// shadercost: assume n = 9` to the shader"),
    "made_run_time_and_assumed": Row(loop(9), assume("n = 9") + loop("n"), "unchanged"),
    "made_run_time_below_it": Row(loop(100), loop("min(n, 50)"), "improved"),
    "made_run_time_with_a_high_limit": Row(loop(9), limited(64), "incomparable", "assume n = 9"),
    "another_uniform": Row(loop("n"), loop("m"), "incomparable", "another input"),
    "new_loop": Row("", loop("n"), "incomparable", "is new"),
    "loop_removed": Row(loop("n"), "", "improved"),
    "march_ends_otherwise": Row(MARCH % "", (MARCH % "").replace("< r", "< 2.0 * r"), "incomparable", "assume trips = 16` above"),
    "march_body_dearer": Row(MARCH % "", MARCH % "s += texture(image, s.yx);", "regressed", "for 64 trips of the loop"),
    "march_rest_dearer": Row(MARCH % "", MARCH % "" + OUTSIDE, "regressed", "without the loops that have no count"),
    "march_left_alone": Row(MARCH % "", "// moved down\n" + MARCH % "", "unchanged"),
    "march_settled": Row(MARCH % "", assume("trips = 9") + (MARCH % "").replace("< r", "< 2.0 * r"), "unchanged"),
    "hidden_by_trips": Row(loop("n"), assume("trips = 2") + loop("n * 4"), "regressed", "under the base's assumptions"),
    "limit_hidden_by_trips": Row(loop(100, EARLY), assume("trips = 8") + loop(400, EARLY), "regressed"),
    "rewritten_with_trips": Row(loop("n"), assume("trips = 20") + f"for (int i = n; i > 0; i--) {{ {TAP} }}", "unchanged"),
    "stale_trips": Row(assume("trips = 8") + loop("n"), assume("trips = 8") + loop("n * 4"), "regressed"),
    "trips_still_assumed": Row(*(assume("trips = 8") + loop(limit, EARLY) for limit in (100, 400)), "unchanged", "still assumed"),
    "nested_and_halved": Row(loop("n"), twice(loop("n / 4")), "improved"),
    "nested": Row(loop("n"), twice(loop("n")), "regressed", "from 32.00 to 64.00"),
    "no_longer_nested": Row(twice(loop("n")), loop("n"), "improved"),
    "starts_sooner": Row(loop("n").replace("i = 0", "i = m"), loop("n"), "regressed"),
    "min_becomes_max": Row(loop("min(n, m)"), loop("max(n, m)"), "regressed"),
    "min_dropped": Row(loop("min(n, m)"), loop("n"), "regressed"),
    "min_added": Row(loop("n"), loop("min(n, m)"), "unchanged"),
    "saturates_sooner": Row(loop("min(n, 16)"), loop("min(n * 4, 16)"), "regressed", "at n = 4"),
    "high_limit_removed": Row(loop("min(n, 100)"), loop("n"), "regressed"),
    "one_trip_more": Row(loop("n"), loop("n + 1"), "unchanged"),
    "march_made_a_huge_constant": Row(MARCH % "", loop(4096), "regressed", "64 trips"),
    "march_given_a_limit": Row(MARCH % "", "int i = 0;" + (MARCH % "").replace("t < r", "i++ < 500 && t < r"), "unchanged"),
    "assumption_raised": Row(assume("n = 4") + loop("n"), assume("n = 40") + loop("n"), "unchanged"),
    "assumption_lowered": Row(assume("n = 40") + loop("n"), assume("n = 4") + loop("n"), "unchanged"),
    "hidden_by_lowering": Row(assume("n = 40") + loop("n"), assume("n = 1") + loop("n * n"), "regressed", "under the base's assumptions"),
    "hidden_by_assuming": Row(loop("n"), assume("n = 1") + loop("n * n"), "regressed", "under the base's assumptions"),
}


class LoopCase(RepositoryCase):
    def setUp(self) -> None:
        super().setUp()
        for name in "ab":
            (self.dir / f"shaders/{name}.frag").unlink()
        self.configure()

    def configure(self, compiler: str = "estimate", group: str = "", more: str = "", cores: str = "Mali-G52") -> None:
        self.write("shadercost.yml", f"compiler: {compiler}\ntargets: [{cores}]\nshaders: [{{root: shaders{group}}}]\n{more}")

    def changes(self, pairs: dict[str, tuple[str, str]], status: int = 1) -> list[dict]:
        for name, (before, _) in pairs.items():
            self.write(f"shaders/{name}.frag", shader(before))
        self.branch()
        for name, (_, after) in pairs.items():
            self.write(f"shaders/{name}.frag", shader(after))
        changes = self.check(status=status)["changes"]
        return [change | {"name": change["shader"][len("shaders/"):-len(".frag")]} for change in changes]

    def variant(self, body: str, *args: object) -> dict:
        self.write("shaders/a.frag", shader(body))
        return self.results("run", *args)["results"][0]["variants"][0]


class Costs(LoopCase):
    def test_an_assumed_count_costs_what_that_constant_does(self) -> None:
        constant = self.variant(loop(100))
        commented = self.variant(assume("n = 100") + loop("n"))
        self.configure(group=", assume: {n: 100}")
        for variant in commented, self.variant(loop("n")):
            self.assertEqual((variant["longest"], variant["total"]["cycles"]["T"]), (None, 0.5))
            self.assertEqual(variant["counted"]["cycles"]["T"], 50)
            self.assertAlmostEqual(variant["counted"]["cycles"]["A"], constant["counted"]["cycles"]["A"], delta=5)
        self.assertEqual(self.variant(assume("n = 10") + loop("n"))["counted"]["cycles"]["T"], 5)

    def test_an_assumption_that_is_commented_out_is_gone(self) -> None:
        for old in "/*\n%s*/\n", "#if 0\n%s#endif\n":
            with self.subTest(old):
                body = "\n" + old % (assume("n = 100") + assume("trips = 50") + assume("n = many")) + assume("n = 10") + loop("n")
                self.assertEqual(self.variant(body)["counted"]["cycles"]["T"], 5)

    def test_with_none_the_cost_is_by_the_trip_and_the_line_to_paste_is_given(self) -> None:
        self.assertNotIn("counted", self.variant(OUTSIDE + loop("n")))
        report = self.sc("run").stdout
        self.assertRegex(report, r"a\.frag +>2\.00 +T +1\.50 \+ 0\.50 a trip T, line 8")
        self.assertRegex(report, r"cost/unbounded-path.*\n +--> shaders/a\.frag:8")
        line = re.search(r"add `(.*)` to the shader", report)[1]
        self.assertEqual(self.variant(f"{OUTSIDE}{line}\n{loop('n')}")["counted"]["cycles"]["T"], 9.5)
        for form in "markdown", "junit":
            self.assertIn("a trip", self.sc("run", "--format", form, "-D", "X=1", self.write("shaders/b.frag", shader(loop("n")))).stdout)

    def test_a_budget_takes_the_counted_cost_and_is_not_met_by_an_unknown_one(self) -> None:
        self.configure(more="gate: {budget_cycles: 10}\n")
        for body, rules in (assume("n = 10"), []), (assume("n = 40"), ["budget/cycles"]), ("", ["budget/unchecked"]):
            self.write("shaders/a.frag", shader(body + loop("n")))
            findings = self.results("run", status=1 if rules else 0)["findings"]
            self.assertEqual([finding["rule"] for finding in findings if finding["severity"] == "error"], rules)

    def test_maliocs_total_is_scaled_and_its_own_figures_stay(self) -> None:
        self.configure("malioc")
        variant = self.variant("// stand-in: A=1 T=4 longest=none\n" + OUTSIDE + loop(100))
        self.assertEqual((variant["total"]["cycles"]["T"], variant["longest"], variant["is_scaled"]), (4, None, True))
        self.assertEqual(variant["counted"]["cycles"]["T"], 103)
        self.assertRegex(self.sc("run").stdout, r"103\.00 +T~[\s\S]*~ malioc's figures, times the loops' counts")
        self.assertNotIn("counted", self.variant("// stand-in: T=7\n" + loop(100)))
        self.assertEqual(self.variant("// stand-in: A=0 T=8\n" + assume("n = 4") + limited(16))["counted"]["cycles"]["T"], 2)

    def test_lines_are_weighted_by_trips_and_add_up_to_the_cost(self) -> None:
        self.write("shaders/a.frag", shader(f"{ROLLED}s = sin(exp(s));\nif (uv.x < r) {{\n{loop(96)}}} else {{\n{OUTSIDE}}}"))
        for compiler in "estimate", "malioc":
            results = self.results("explain", "shaders/a.frag", "--compiler", compiler)
            lines = results["listings"][0]["lines"]
            for unit, cycles in results["results"][0]["variants"][0]["counted"]["cycles"].items():
                self.assertAlmostEqual(sum(line["cycles"].get(unit, 0) for line in lines), cycles, places=3)
            self.assertEqual(max(lines, key=lambda line: line["cycles"].get("A", 0))["line"], 10)
            self.assertEqual([line["line"] for line in lines if "T" in line.get("off_path", {})], [12])

    def test_an_assumption_that_names_nothing_is_reported(self) -> None:
        self.configure(group=", assume: {lightCount: 4, n: 4}")
        self.write("shaders/a.frag", shader(assume("trips = 3") + "s *= 2.0;\n" + assume("taps = 3") + loop("n")))
        notes = self.results("run")["notes"]
        self.assertEqual([note.split(": ")[0] for note in notes], ["shadercost.yml", "shaders/a.frag:7", "shaders/a.frag:9"])
        self.write("shaders/a.frag", shader(assume("n = many")))
        self.assertRegex(self.sc("run", status=None).stdout, r"a\.frag:7: error: .*cannot be read")


class Gate(LoopCase):
    def test_like_is_compared_with_like(self) -> None:
        changes = {change["name"]: change for change in self.changes({name: row[:2] for name, row in ROWS.items()}, 2)}
        for name, row in ROWS.items():
            with self.subTest(name):
                reasons = "; ".join(changes[name]["reasons"])
                self.assertEqual(changes[name]["verdict"], row.verdict, reasons)
                self.assertEqual(changes[name].get("blocks", False), row.verdict == "incomparable")
                self.assertIn(row.reason, reasons)

    def test_an_unsettled_count_exits_2_until_it_is_assumed_or_accepted(self) -> None:
        self.changes({"a": (loop(9), loop("n"))}, 2)
        self.assertIn("assume n = 9", self.sc("check", "--base", "main", status=2).stdout)
        self.configure(group=", assume: {n: 9}")
        self.check()
        self.configure()
        self.commit("Let artists choose\n\nShadercost-Accept: shaders/a.frag: the count is theirs")
        self.check()

    def test_the_blamed_line_is_the_loop_with_what_it_adds(self) -> None:
        change, = self.changes({"a": tuple(f"#define TAPS {taps}\n{OUTSIDE}{loop('TAPS')}" for taps in (100, 160))})
        line = change["lines"][0]
        self.assertEqual((line["line"], line["cycles"]["T"], line["trips_before"], line["trips_after"]), (9, 30, 100, 160))
        self.assertIn("a.frag:9 runs 160 times, not 100, which adds", self.sc("check", "--base", "main", status=1).stdout)

    def test_blamed_lines_are_costed_at_the_counts_of_the_verdict(self) -> None:
        change, = self.changes({"a": (loop("n"), loop("n", f"{TAP}\n{TAP.replace('uv +', 'uv -')}"))})
        self.assertEqual([line["cycles"]["T"] for line in change["lines"]], [32, 32])

    def test_a_stripped_module_is_compared_by_where_its_uniforms_are(self) -> None:
        def build(bound: str) -> None:
            source = self.write("a.frag", "#version 450\nlayout(binding = 0) uniform sampler2D image;\n"
                                "layout(push_constant) uniform P { int n; };\nlayout(location = 0) in vec2 uv;\n"
                                f"layout(location = 0) out vec4 s;\nvoid main() {{ s = vec4(0); {loop(bound)} }}\n")
            subprocess.run(["glslangValidator", "-V", "-g0", source, "-o", self.dir / "shaders/a.frag.spv"], check=True, capture_output=True)
        build("n")
        self.assertIn("add `assume: {trips: 16}` to the shader's group", self.sc("run", "--verbose").stdout)
        self.configure(group=", assume: {trips: 16}")
        self.branch()
        build("2 * n")
        self.check(status=1)

    def test_a_baseline_is_costed_again_at_other_counts(self) -> None:
        self.write("shaders/a.frag", shader(loop("n")))
        self.write("shaders/b.frag", shader(MARCH % ""))
        self.sc("check", "--baseline", "costs.json", "--update")
        self.write("shaders/b.frag", shader("// moved down\n" + MARCH % ""))
        self.sc("check", "--baseline", "costs.json")
        self.write("shaders/a.frag", shader(loop("4 * n")))
        self.assertIn("at n = 64", self.sc("check", "--baseline", "costs.json", status=1).stdout)

    def test_an_edit_to_loops_that_cannot_be_counted_does_not_pass(self) -> None:
        self.configure("malioc")
        kernel = ROLLED + "kernel void sum(global float *x) { for (int i = 0; i < %d; i++) x[0] += x[i]; }\n"
        self.write("shaders/sum.cl", kernel % 100)
        self.branch()
        self.write("shaders/sum.cl", kernel % 900)
        self.assertIn("cannot be counted", self.check(status=2)["changes"][0]["reasons"][0])


def random_loop(rng: random.Random):
    """A loop as a function of its size, and the trips that it has at that size if the compiler can know them."""
    body = rng.choice([TAP, TWO_TAPS, "s = sin(s) * s + float(i);", TAP + " s = sqrt(abs(s));"])
    return rng.choice([
        lambda size: (loop(size, body), size),
        lambda size: (f"for (int i = {3 * size}; i > 0; i -= 3) {{ {body} }}\n", size),
        lambda size: (f"for (float i = 0.0; i < {size / 4}; i += 0.25) {{ {body} }}\n", size),
        lambda size: (f"int i = 0; do {{ {body} }} while (++i < {size});\n", size),
        lambda size: (loop(size, body + " if (s.x > r) break;"), size),
        lambda size: (f"for (int j = 0; j < 3; j++) {{ s = s.yzwx; {loop(size, body)} }}\n", 3 * size),
        lambda size: (limited(size, body), size),
        lambda size: (loop(f"n * {size}", body), None),
        lambda size: (assume("n = 2") + loop(f"n * {size}", body), None),
        lambda size: (f"for (float i = -r; i <= r; i += {1 / size}) {{ {body} }}\n", None),
        lambda size: (loop(f"min(n, {size})", body), None),
    ])


def scripted(text: str, trips: int | None, unroll_limit: int) -> str:
    """Figures as a compiler would give them: the whole loop if it is unrolled, and else its body once."""
    copies = trips if trips and trips <= unroll_limit else 1
    cycles = f"A={0.1 + 0.4 * copies:.2f} T={0.5 * text.count('texture') * copies}"
    return f"// stand-in: {cycles}{'' if copies == trips else ' longest=none'}\n{text}"


class Property(LoopCase):
    def more_trips_never_pass_and_fewer_never_fail(self, compiler: str, seeds: int) -> None:
        self.configure(compiler, cores="Mali-G52, Mali-G78" if compiler == "estimate" else "Mali-G52")
        pairs = {}
        for seed in range(seeds):
            rng = random.Random(seed)
            sized, unroll_limit, few = random_loop(rng), rng.choice([0, 8, 32]), rng.choice([2, 3, 5, 9, 20, 50, 120])
            sides = [scripted(*sized(size), unroll_limit) for size in (few, few * rng.choice([2, 3, 8]))]
            pairs |= {f"more{seed}": (sides[0], sides[1]), f"fewer{seed}": (sides[1], sides[0])}
        changes = self.changes(pairs)
        self.assertEqual({change["name"] for change in changes}, set(pairs))
        for change in changes:
            wanted = ["regressed"] if change["name"].startswith("more") else ["improved", "unchanged"]
            self.assertIn(change["verdict"], wanted, (pairs[change["name"]], change["core"], change["reasons"]))

    def test_with_the_estimator(self) -> None:
        self.more_trips_never_pass_and_fewer_never_fail("estimate", int(os.environ.get("SC_SEEDS", 60)))

    def test_with_the_stand_in(self) -> None:
        self.more_trips_never_pass_and_fewer_never_fail("malioc", int(os.environ.get("SC_SEEDS", 30)))


if __name__ == "__main__":
    main()
