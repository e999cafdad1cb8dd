"""No output replaces an input or another output, whether the command succeeds or fails."""

import json
import os

from harness import ROOT, Case, main

SHADER = '#version 310 es\nprecision mediump float;\nout vec4 o;\nvoid main() { o =\n#include "lib/tint.txt"\n; }\n'
CONFIG = """
    targets: [{core: Mali-G76, capture: timeline.csv}]
    workload: draws.csv
    shaders: [{root: shaders}]
    rules: [team.yml]
    history: nights.bin
"""
INPUTS = ["shaders/a.frag", "shaders/lib/tint.txt", "shadercost.yml", "team.yml", "timeline.csv", "draws.csv"]


class Overwrites(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("shadercost.yml", CONFIG)
        self.write("shaders/a.frag", SHADER)
        self.write("shaders/lib/tint.txt", "vec4(0.5)\n")
        self.write("team.yml", "rules: []\n")
        self.write("draws.csv", "shader,invocations\nshaders/a.frag,100\n")
        self.write("timeline.csv", "Index (s),Mali GPU Cycles:GPU active,Mali GPU Cycles:Fragment queue active\n0.0,100,9\n0.1,100,9\n")

    def files(self) -> dict[str, bytes]:
        return {str(path): path.read_bytes() for path in self.dir.rglob("*") if path.is_file()}

    def assert_refused(self, message: str, *command: str) -> None:
        with self.subTest(" ".join(command)):
            before = self.files()
            self.assertIn(message, self.sc(*command, status=2).stderr)
            self.assertEqual(self.files(), before)

    def test_what_a_sweep_reads(self) -> None:
        for name in INPUTS:
            self.assert_refused("--output cannot replace it", "run", "-o", name)
            self.assert_refused("--report json cannot replace it", "explain", "shaders/a.frag", f"--report=json={name}")
            self.assert_refused("--output cannot replace it", "fix", "--output", name)
            self.assert_refused("--save-baseline cannot replace it", "check", "--baseline", "b.json", "--update", "--save-baseline", name)

    def test_what_the_command_line_names(self) -> None:
        self.sc("run", "-o", "r.json")
        self.write("other.csv", (self.dir / "timeline.csv").read_bytes())
        self.write("saved/a.txt", (ROOT / "fixtures/reports/terrain.vert.txt").read_bytes())
        for *command, name in (("report", "r.json", "r.json"), ("merge", "r.json", "r.json"), ("diff", "r.json", "r.json", "r.json"),
                               ("history", "add", "r.json", "r.json"), ("history", "add", "r.json", "nights.bin"),
                               ("run", "--history", "new.bin", "new.bin"), ("check", "--baseline=r.json", "r.json"),
                               ("capture", "other.csv", "other.csv"), ("run", "--capture=Mali-G76=other.csv", "other.csv"),
                               ("import", "saved", "saved/a.txt"), ("calibrate", "--reports", "saved", "saved/a.txt")):
            self.assert_refused("cannot replace it", *command, "-o", name)
        self.assert_refused("cannot replace it", "check", "--baseline", "r.json", "--save-baseline", "r.json")

    def test_other_ways_to_one_file(self) -> None:
        (self.dir / "soft").symlink_to("shaders/lib/tint.txt")
        (self.dir / "folder").symlink_to("shaders/lib")
        os.link(self.dir / "draws.csv", self.dir / "hard")
        for name in "soft", "hard", "folder/tint.txt", "folder/../lib/tint.txt", "absent/../team.yml", str(self.dir / "team.yml"):
            self.assert_refused("cannot replace it", "run", "-o", name)

    def test_two_outputs(self) -> None:
        (self.dir / "ahead").symlink_to("out/r")
        for other in "out/r", "./out/../out/r", "ahead":
            self.assert_refused("both --output and --report html would write", "run", "-o", "out/r", "--report", f"html={other}")
        self.assert_refused("would write", "run", "--report", "json=r", "--report", "csv=r")
        self.assert_refused("would write", "check", "--baseline", "b.json", "--update", "--save-baseline", "r", "-o", "r")

    def test_a_failure_spares_inputs_that_it_never_came_to_read(self) -> None:
        self.write("shaders/lib/common.h", "DECLARE(x)\n")
        self.write("shaders/lib/fog", "float fog(float depth)\n{ return depth; }\n")
        for name in "timeline.csv", "team.yml", "shaders/a.frag", "shaders/lib/common.h", "shaders/lib/fog":
            self.assert_refused("--typo", "run", "--typo", "-o", name)
        self.assert_refused("--typo", "run", "-Icommon", "draws.csv", "--typo")
        self.write("shadercost.yml", CONFIG + "    typo: 1\n")
        self.write("timeline.csv", "lost\n")
        self.assert_refused("typo", "run", "-o", "timeline.csv")

    def test_a_slip_spares_results(self) -> None:
        self.sc("run", "-o", "r.json")
        for shard in "1", "2":
            self.sc("run", "--shard", f"{shard}/2", "-o", f"s{shard}.json")
        for *command, message in (("report", "takes one"), ("merge", "takes the"), ("history", "add", "takes one"),
                                  ("diff", "s1.json", "takes two"), ("check", "say what to compare")):
            self.assert_refused(message, *command, "-o", "r.json")
        self.assert_refused("looks like a shard", "merge", "-o", "s1.json", "s2.json")
        self.assert_refused("--output is given twice", "run", "-o", "a.json", "-o", "r.json")
        self.sc("merge", "s1.json", "-o", "r.json", status=2)
        self.assertIn("missing", json.loads((self.dir / "r.json").read_text())["incomplete"])

    def test_files_of_the_kinds_that_are_only_read(self) -> None:
        self.sc("run", "-o", "r.json")
        self.sc("check", "--baseline", "kept/base", "--update")
        self.sc("history", "add", "r.json", "--history", "kept/nights")
        for name, fixture in (("report", "reports/terrain.vert.txt"), ("json", "reports/decal.frag.json"), ("totals", "captures/totals.yml"),
                              ("samples", "captures/perfetto.csv"), ("map.csv", "captures/map.csv")):
            self.write(f"kept/{name}", (ROOT / "fixtures" / fixture).read_bytes())
        self.write("kept/rules", "# Ours\nrules: []\n")
        for path in sorted((self.dir / "kept").iterdir()):
            self.assert_refused("this looks like", "run", "-o", str(path))
        self.assert_refused("cannot replace it", "report", "r.json", "-o", "timeline.csv")
        self.assert_refused("this is no baseline", "check", "--baseline", "shadercost.yml", "--update")
        self.sc("check", "--baseline", "r.json", "--update", "--save-baseline", "kept/base")
        (self.dir / "shadercost.yml").unlink()
        (self.dir / "shadercost.yml").symlink_to("shaders/a.frag")
        self.assert_refused("remove the link", "init", "--force")

    def test_what_the_first_release_stored(self) -> None:
        old = {name: (ROOT / f"fixtures/baselines/{name}.json").read_text() for name in ("costs", "check", "run")}
        baselines = {"as written": old["costs"].encode(), "from PowerShell": old["costs"].replace("\n", "\r\n").encode("utf-16"),
                     "reformatted": json.dumps(json.loads(old["costs"]), indent=2, sort_keys=True).encode(),
                     "in conflict": old["costs"].replace(' "skipped"', '<<<<<<< HEAD\n "skipped"').encode(),
                     "a committed report": old["check"].encode()}
        for name, content in baselines.items():
            with self.subTest(name):
                self.write("costs.json", content)
                self.assert_refused("looks like a baseline", "run", "-o", "costs.json")
                self.assert_refused("--typo", "run", "--typo", "--report", "json=costs.json")
        self.sc("check", "--baseline", "b.json", "--update", "--save-baseline", "costs.json")
        self.write("nights", (ROOT / "fixtures/history/schema-1.db").read_bytes())
        self.assert_refused("looks like a history", "run", "-o", "nights")
        for report in old["run"], old["check"], old["run"][:400], (ROOT / "fixtures/history/schema-1.json").read_text():
            self.write("out.json", report.encode())
            self.sc("run", "-o", "out.json")

    def test_the_report_of_a_check_is_a_baseline_only_in_the_place_of_one(self) -> None:
        self.sc("check", "--baseline", "b.json", "--update")
        for _ in range(2):
            self.sc("check", "--baseline", "b.json", "--report", "json=check.json")
        (self.dir / "check.json").replace(self.dir / "b.json")
        self.assert_refused("looks like a baseline", "run", "-o", "b.json")

    def test_every_format_replaces_every_other(self) -> None:
        self.sc("run", "-o", "r.json")
        for name in "terminal", "json", "csv", "html", "markdown", "sarif", "gitlab", "junit", "github", "terminal":
            self.sc("report", "r.json", "--format", name, "-o", "out", "--report", "csv=out.csv")

    def test_outputs_replace_their_earlier_selves(self) -> None:
        self.write("saved/a.txt", (ROOT / "fixtures/reports/terrain.vert.txt").read_bytes())
        for _ in range(2):
            self.sc("run", "--core", "Mali-G76", "-o", "Mali-G76", "--report", "json=shaders/a.frag.json",
                    "--report", "csv=/dev/null", "--report", "html=/dev/null")
            self.sc("import", "saved", "-o", "saved/summary.txt", "--report", "json=saved/all.json", status=1)
            self.sc("check", "--baseline", "b.json", "--update")
            self.sc("history", "add", "shaders/a.frag.json")
        self.sc("run", "--typo", "-o", "shaders/a.frag.json", status=2)
        self.assertIn("--typo", json.loads((self.dir / "shaders/a.frag.json").read_text())["incomplete"])


if __name__ == "__main__":
    main()
