"""The review formats, from a results file alone."""

import csv
import io
import json
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser
from xml.etree import ElementTree

import jsonschema

from harness import SHARED, main, needs_shared
from review_data import (ESTIMATE, FAILING, HOSTILE, PASSING, Case, broken, change, check, finding, hostile_check,
                         refused, regression, result, sweep)

FORMATS = ["markdown", "sarif", "junit", "github", "gitlab", "csv"]
CAPTURE = {"path": "forest.csv", "core": "Mali-G76", "metrics": {"fragment_load": 0.99, "varying_load": None}}
MIXED = sweep(result("a.frag", 4), result("b.frag", 9, longest=False), broken("c.frag", path="lib/x.glsl"),
              broken("c.frag", path="lib/x.glsl", core="Mali-G52"), refused("d.frag", "unsupported", "no Vulkan here"),
              findings=[finding("a.frag")], skipped=[{"path": "e.glsl", "reason": "its stage is unknown"}], root="game")
OLD_ERROR = broken("old.frag")

# Each kind of run, and its exit status.
RUNS = {
    "sweep": (sweep(result("a.frag")), 0),
    "sweep with errors": (MIXED, 1),
    "a broken include": (sweep(broken("a.frag"), broken("b.frag"), broken("c.frag"), broken("d.frag", "no overload")), 1),
    "failing finding": (sweep(result("a.frag"), findings=[finding("a.frag")], fail_on="warning"), 1),
    "finding that may pass": (sweep(result("a.frag"), findings=[finding("a.frag", "error")], fail_on="never"), 0),
    "compiler crash": (sweep(refused("a.frag", "failed", "it timed out")), 2),
    "nothing supported": (sweep(refused("a.frag", "unsupported", "no")), 2),
    "import": (sweep(result("report.txt", core=None), compiler={"kind": "malioc"}), 0),
    "capture": ({"format": 1, "captures": [CAPTURE], "findings": [{"rule": "capture/x", "message": "busy"}]}, 0),
    "passing check": (PASSING, 0),
    "failing check": (FAILING, 1),
    "empty check": (check(), 0),
    "accepted": (check(regression("a.frag", accepted="needed for the boss fight")), 0),
    "broken before too": (check(change("unchanged", OLD_ERROR, OLD_ERROR, reasons=["it was broken already"])), 0),
    "stops compiling": (check(change("regressed", result("a.frag"), broken("a.frag"))), 1),
    "removed": (check(change("removed", result("a.frag"), None)), 0),
    "core is missing": (check(change("incomparable", result("a.frag"), None, blocks=True, reasons=["not run"])), 2),
}


class Page(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags, self.text, self.prose, self.in_code = [], "", "", False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.in_code = tag == "code"

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_comment(self, data):
        self.tags.append("comment")

    def handle_data(self, data):
        self.text += data
        self.prose += " " if self.in_code else data


class Formats(Case):
    def report(self, results: dict, name: str, *flags: str, status: int | None = None, **options) -> str:
        return self.sc("report", self.save(results), "--format", name, *flags, status=status, **options).stdout

    def rows(self, results: dict, **options) -> list[dict]:
        return list(csv.DictReader(io.StringIO(self.report(results, "csv", **options)), strict=True))

    def test_every_format_gives_the_verdict_of_every_kind_of_run(self):
        for name, (results, status) in RUNS.items():
            with self.subTest(name):
                word = ["passed", "failed", "incomplete"][status]
                self.sc("report", self.save(results), "-o", "-", *(f"--report={f}={f}" for f in FORMATS), status=status)
                text = {f: (self.dir / f).read_text() for f in FORMATS}
                self.assertIn(f"shadercost {word}:", text["markdown"].splitlines()[0])
                self.assertEqual(json.loads(text["sarif"])["runs"][0]["invocations"][0]["exitCode"], status)
                self.assertIn(f"::{word.title()}", text["github"])
                self.assertTrue(status == 0 or "::error " in text["github"])
                junit = ElementTree.fromstring(text["junit"])
                bad = junit.findall(".//failure") + junit.findall(".//error")
                self.assertEqual(len(bad), int(junit.get("failures")) + int(junit.get("errors")))
                self.assertEqual(bool(bad), status != 0)
                self.assertEqual(len(junit.findall(".//testcase")), int(junit.get("tests")))
                grave = [i for i in json.loads(text["gitlab"]) if i["severity"] in ("critical", "blocker")]
                self.assertEqual(bool(grave), status != 0 and name != "nothing supported")
                for row in csv.DictReader(io.StringIO(text["csv"])):
                    self.assertEqual(row["run"], word)
                    self.assertNotIn(None, row)

    @needs_shared
    def test_sarif_is_valid(self):
        schema = jsonschema.Draft4Validator(json.loads((SHARED / "review/sarif-schema-2.1.0.json").read_text()))
        for name, (results, status) in (RUNS | {"hostile": (hostile_check(), 1)}).items():
            with self.subTest(name):
                sarif = json.loads(self.report(results, "sarif", status=status))
                schema.validate(sarif)
                run = sarif["runs"][0]
                for item in run["results"]:
                    self.assertEqual(run["tool"]["driver"]["rules"][item["ruleIndex"]]["id"], item["ruleId"])
                    self.assertRegex(item["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], r"^[\w/%.~-]+$")

    def test_estimates_are_called_so(self):
        saving = {"core": "Mali-G76", "unit": "A", "before": 7.5, "after": 2}
        for results in (FAILING, sweep(result("a.frag"), findings=[finding("a.frag", message="3 texture cycles")]),
                        sweep(result("a.frag"), findings=[finding("a.frag", savings=[saving])])):
            for name in FORMATS:
                with self.subTest(name):
                    self.assertIn("estimate", self.report(results | {"compiler": ESTIMATE}, name))
                    self.assertNotIn("estimate", self.report(results, name))

    def test_what_was_not_costed_is_shown_with_repository_paths(self):
        for name in FORMATS:
            with self.subTest(name):
                text = self.report(MIXED, name)
                for part in ("undeclared name", "no Vulkan here", "its stage is unknown"):
                    self.assertIn(part, text)
                if name != "csv":
                    self.assertIn("game/lib/x.glsl", text)
        self.assertIn("2 results costed, 2 did not compile, 1 unsupported, 1 file skipped, 1 warning",
                      self.report(MIXED, "markdown"))
        self.assertEqual(self.report(MIXED, "github").splitlines()[0],
                         "::error file=game/lib/x.glsl,line=7,title=compile/error::"
                         "undeclared name (in game/c.frag; on Mali-G52, Mali-G76)")

    def test_one_error_in_many_shaders_is_one_annotation(self):
        results = RUNS["a broken include"][0]
        said = ["undeclared name (on Mali-G76); likewise at b.frag:7, c.frag:7", "no overload (on Mali-G76)"]
        self.assertEqual(re.findall("title=compile/error::(.*)", self.report(results, "github")), said)
        self.assertEqual([issue["description"] for issue in json.loads(self.report(results, "gitlab"))], said)
        alerts = json.loads(self.report(results, "sarif"))["runs"][0]["results"]
        self.assertEqual([alert["message"]["text"] for alert in alerts], said)
        self.assertEqual([place["physicalLocation"]["artifactLocation"]["uri"] for place in alerts[0]["relatedLocations"]],
                         ["b.frag", "c.frag"])
        for name in "github", "gitlab", "sarif":
            self.assertEqual(self.report(results, name, "--verbose").count("undeclared name"), 3)

    def test_a_change_has_named_columns(self):
        text = self.report(PASSING, "markdown")
        self.assertIn("| Shader | Worst case | Cycles | Change |", text)
        self.assertIn("| `blur.frag` | Mali-G76 | 6.00 A → 3.00 A | -50% |", text)

    def test_the_unfolded_table_fits_a_comment(self):
        def unfolded_rows(fog_costs: float) -> list[list[str]]:
            paths = [f"Assets/Rendering/Materials/{place}/terrain_layered_triplanar_parallax_{i}.frag"
                     for place in ("Forest", "Desert") for i in range(15)]
            changes = [change("regressed", result(path, 6, permutation=defines), result(path, after, permutation=defines))
                       for path in paths for defines, after in (("SHADOW_CASCADE_COUNT=4 USE_VOLUMETRIC_FOG=0", 8),
                                                                ("SHADOW_CASCADE_COUNT=4 USE_VOLUMETRIC_FOG=1", 8 + fog_costs))]
            text = self.report(check(*changes), "markdown")
            self.assertEqual(len(set(re.findall(r"^\| `(.{1,34})` ", text, re.M))), 30, "each name is short, and its own")
            return [line.split(" | ") for line in text.partition("<details>")[0].splitlines() if line.startswith("| `")]

        self.assertEqual([row[1:3] for row in unfolded_rows(0)], [["Mali-G76", "2 results"]] * 10)
        # Each of these rows takes two lines, so ten would not fit.
        self.assertEqual([row[1] for row in unfolded_rows(1)], ["Mali-G76 `USE_VOLUMETRIC_FOG=1`"] * 9)

    def test_the_summary_tells_the_author_what_to_do(self):
        results = check(regression("a.frag", frame_ms=0.25, lines=[{"path": "lib.glsl", "line": 9}]),
                        regression("b.frag", accepted="needed for the boss fight", renamed_from="old.frag"),
                        check={"base": "main", "notices": ["This change edits the gate."], "advice": ["Add a trailer."]},
                        findings=[finding("a.frag", advice="Hoist it.", patch="--- a")])
        text = self.report(results, "markdown")
        for part in ("This change edits the gate.", "Add a trailer.", "accepted: needed for the boss fight", "Hoist it.",
                     "renamed from `old.frag`", "+0.250 ms a frame", "`lib.glsl:9`", "`a.frag:12`", "shadercost fix"):
            self.assertIn(part, text)
        self.assertIn("::error file=lib.glsl,line=9,", self.report(results, "github"))
        run = json.loads(self.report(results, "sarif"))["runs"][0]
        self.assertNotIn("b.frag", json.dumps(run["results"]), "GitHub would open an alert, whatever `suppressions` says")
        self.assertIn("accepted: needed for the boss fight", run["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"])
        hashes = [item["partialFingerprints"]["primaryLocationLineHash"] for item in run["results"]]
        self.assertEqual(len(set(hashes)), 2)
        results["findings"][0]["line"] += 5
        moved = json.loads(self.report(results, "sarif"))["runs"][0]["results"]
        self.assertEqual([item["partialFingerprints"]["primaryLocationLineHash"] for item in moved], hashes)

    def test_a_capture_by_itself(self):
        results = RUNS["capture"][0]
        for name in ("markdown", "sarif", "junit", "github"):
            self.assertIn("99.0%", self.report(results, name), name)
        self.assertEqual({row["metric"]: row["value"] for row in self.rows(results)},
                         {"fragment_load": "0.99", "varying_load": "", "capture/x": ""})
        self.assertEqual(json.loads(self.report(results, "gitlab"))[0]["location"]["path"], "forest.csv")

    def test_csv_figures(self):
        rows = self.rows(MIXED)
        self.assertEqual([(r["shader"], r["status"], r["cycles"], r["path"], r["fails"]) for r in rows],
                         [("a.frag", "ok", "4", "longest", "false"), ("b.frag", "ok", "9", "total", "false"),
                          ("c.frag", "error", "", "", "true"), ("c.frag", "error", "", "", "true"),
                          ("d.frag", "unsupported", "", "", "false"), ("e.glsl", "skipped", "", "", "false")])
        self.assertEqual((rows[0]["FMA"], rows[0]["LS"], rows[0]["findings"]), ("", "0", "loop/invariant-math"))
        [row] = self.rows(PASSING)
        self.assertEqual((row["verdict"], row["cycles_before"], row["change_cycles"]), ("improved", "6", "-3"))

    def test_fingerprints_are_distinct_and_outlive_moved_lines_and_figures(self):
        def prints(line: int, cycles: float) -> list[str]:
            results = check(change("regressed", result("a.frag"), result("a.frag", cycles)),
                            findings=[finding("a.frag", line=line), finding("a.frag", line=line + 1)])
            return [issue["fingerprint"] for issue in json.loads(self.report(results, "gitlab"))]

        self.assertEqual(len(set(prints(1, 5))), 3)
        self.assertEqual(prints(1, 5), prints(40, 9))

    def test_workflow_commands_are_escaped(self):
        lines = self.report(sweep(findings=[finding("a,b:c\n.frag", "error", message="50%\nx")]), "github").splitlines()
        self.assertEqual(lines[0], "::error file=a%2Cb%3Ac%0A.frag,line=12,title=loop/invariant-math::50%25 x")
        for line in self.report(hostile_check(), "github").splitlines():
            self.assertRegex(line, r"^::(error|warning|notice) (file=[^,:]*,line=\d+,)?title=[^,:]*::[^\x00-\x1f]*$")

    def test_the_step_summary_is_appended_within_its_limit(self):
        summary = self.write("summary.md", b"x" * (2**20 - 5000))
        results = check(*(regression(f"s{i}.frag") for i in range(200)))
        self.report(results, "github", env={"GITHUB_STEP_SUMMARY": str(summary)})
        self.assertLessEqual(summary.stat().st_size, 2**20)
        self.assertRegex(summary.read_text(), r"^x+\n\n### ❌ shadercost failed: 200 regressed")

    def test_whole_rows_are_dropped_to_fit(self):
        results = check(*(regression(f"тени/影-{i}.frag") for i in range(3000)), findings=[finding("a.frag")])
        text = self.report(results, "markdown")
        rows = [line for line in text.splitlines() if line.startswith("| `")]
        self.assertTrue(60000 < len(text.encode()) <= 65000)
        self.assertTrue(all(row.endswith("| A grew |") for row in rows))
        self.assertIn(f"and {3000 - len(rows)} more rows", text)
        self.assertIn("failed: 3000 regressed", text)
        self.assertIn("loop/invariant-math", text)
        self.assertEqual(self.report(results, "markdown", "--verbose").count("| A grew |"), 3000)

    @unittest.skipUnless(shutil.which("cmark-gfm"), "cmark-gfm is absent")
    def test_hostile_text_stays_text_in_markdown(self):
        text = self.report(hostile_check(), "markdown", "--verbose")
        page = Page(subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"],
                                   input=text, capture_output=True, text=True, check=True).stdout)
        self.assertLessEqual(set(page.tags), {"h3", "h4", "p", "ul", "li", "code", "table", "thead", "tbody", "tr", "th", "td",
                                               "strong", "details", "summary"})
        self.assertEqual(page.tags.count("li"), len(re.findall(r"^\* ", text, re.M)))
        self.assertEqual(page.tags.count("td") + page.tags.count("th"), len(re.findall(r"(?<!\\)\| ", text)))
        self.assertNotRegex(page.text, r"@\w|://")
        self.assertNotRegex(page.prose, r"[#!]\d|GH-\d|:smile:")
        self.assertNotRegex(text, r"(?m)^\s*(/|::)|##\[|[\x00-\x09\x0b-\x1f\u202e]")
        for name in HOSTILE:
            if name.isprintable():
                self.assertIn(name.strip(), page.text.replace("\u200b", ""))

    def test_hostile_text_stays_text_in_csv_and_xml(self):
        rows = self.rows(hostile_check())
        self.assertIn("'=1+1", [row["shader"] for row in rows])
        for row in rows:
            for cell in row.values():
                self.assertNotRegex(cell, r"^\s*[=+@-]")
        junit = ElementTree.fromstring(self.report(hostile_check(), "junit"))
        self.assertLessEqual({"]]></a>", '" x="'}, {case.get("file") for case in junit.iter("testcase")})


if __name__ == "__main__":
    main()
