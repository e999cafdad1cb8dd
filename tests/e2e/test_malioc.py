"""The malioc wrapper and the cache, through the stand-in."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, STAND_IN, UNDER_WINE, Case, main


def shader(script: str = "", body: str = "") -> str:
    return f"#version 310 es\n// stand-in: {script}\nvoid main() {{ {body} }}\n"


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Malioc(Case):
    def setUp(self):
        super().setUp()
        self.log = self.top / "calls"
        self.env |= {"MALIOC": STAND_IN, "STAND_IN_LOG": str(self.log)}
        self.write("shadercost.yml", "targets: [Mali-G52, Mali-G76]\n")

    def calls(self) -> list[dict]:
        return [json.loads(line) for line in self.log.read_text().splitlines()] if self.log.exists() else []

    def compiles(self) -> list[dict]:
        """Those since the last look."""
        calls = self.calls()
        self.log.unlink(missing_ok=True)
        return [call for call in calls if call["source"] is not None]

    def start(self, *args: str) -> subprocess.Popen:
        child = subprocess.Popen([PROGRAM, "run", *args], cwd=self.dir, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(child.communicate)
        self.addCleanup(child.kill)
        return child

    def wait_for(self, text: str) -> dict:
        for _ in range(1200):
            for call in self.calls():
                if text in (call["source"] or ""):
                    return call
            time.sleep(0.05)
        self.fail(f"no compile of {text}")

    def test_numbers_and_one_set_of_questions(self):
        self.write("a.frag", shader("A=3 T=3 longest=none A@Mali-G76=2"))
        self.write("b.vert", shader())
        results = self.results("run")
        self.assertEqual(results["compiler"], {"kind": "malioc", "version": "8.7.0"})
        variant = results["results"][0]["variants"][0]
        self.assertEqual(variant["total"], {"cycles": {"A": 3, "LS": 0, "V": 0, "T": 3}, "bound": ["A", "T"]})
        self.assertIsNone(variant["longest"])
        self.assertEqual(results["results"][1]["variants"][0]["total"]["bound"], ["T"])
        self.assertEqual([call["args"][0] for call in self.calls() if call["source"] is None], ["--version", "--list", "--info", "--info"])
        self.assertEqual(len({call["tmp"] for call in self.compiles()}), 4)
        self.assertEqual(list(self.tmp.iterdir()), [])
        self.assertRegex(self.sc("run").stdout, r"a\.frag +3\.00  A\+T\* +3\.00  T\*")

    def test_an_error_points_at_the_include(self):
        self.write("lib/x.glsl", "\n\nfloat x; // stand-in: error@Mali-G76=1\n")
        self.write("a.frag", '// banner\n#version 310 es\n#include "lib/x.glsl"\nvoid main() {}\n')
        self.assertIn("lib/x.glsl:2: error: L0002: Undeclared variable 'missing' (in a.frag; Mali-G76)", self.sc("run", status=1).stdout)

    def test_a_failure_costs_one_result_and_is_not_cached(self):
        for action, reason in (("crash", "crashed with exception" if UNDER_WINE else "signal 11"), ("hang", "timed out"), ("garbage", "licence server"), ("usage", "misconfigured")):
            with self.subTest(action):
                self.write("a.frag", shader(f"do@Mali-G76={action}"))
                for compiles in (2, 1):
                    fine, failed = self.results("run", "--timeout", 3 if action == "hang" else 60, status=2)["results"]
                    self.assertEqual((fine["status"], failed["status"]), ("ok", "failed"))
                    self.assertIn(reason, failed["reason"])
                    self.assertEqual(len(self.compiles()), compiles)

    def test_floods_and_new_names(self):
        self.write("a.frag", shader("do=flood"))
        self.write("b.frag", shader("do=novel"))
        out = self.sc("run").stdout
        self.assertRegex(out, r"b\.frag +9\.00  ray_unit")
        self.assertIn("has_novelty is true", out)
        self.assertIn("4 results costed", out)

    def test_missing_or_old_malioc_is_one_error_before_any_job(self):
        self.write("a.frag", shader())
        self.assertIn("It has Mali-G52, Mali-G31", self.sc("run", status=2, env={"STAND_IN_CORES": "Mali-G52,Mali-G31"}).stderr)
        self.assertIn("no malioc program there", self.sc("run", "--malioc", "nowhere/malioc", status=2).stderr)
        self.assertIn("malioc was not found", self.sc("run", "--compiler", "malioc", status=2, env={"MALIOC": ""}).stderr)
        self.assertEqual(self.compiles(), [])

    def test_it_is_found_in_arms_folder(self):
        folder = self.top / "home/Arm_Performance_Studio_2025.3/mali_offline_compiler"
        folder.mkdir(parents=True)
        shutil.copy(STAND_IN, folder)
        self.assertIn(str(folder), self.sc("doctor", env={"MALIOC": ""}, cwd=self.top).stdout)

    def test_what_a_core_lacks_is_counted(self):
        self.write("v.frag", "#version 450\nvoid main() {}\n")
        self.write("new.frag", "#version 320 es\nuniform mediump float f;\nvoid main() {}\n")
        out = self.sc("run", "--core", "mali t720", "--core", "Mali-G1").stdout
        for text in ("Mali-T720 has no Vulkan", "up to version 310, not 320", "2 results costed, 2 unsupported"):
            self.assertIn(text, out)
        self.assertEqual({(call["args"][1], *call["args"][-3:-1]) for call in self.compiles()}, {("Mali G1", "-o", "report.json")})
        self.sc("run", "--core", "Mali-T720", status=2)

    def test_commands_reproduce_results_whatever_the_path(self):
        self.write("shadercost.yml", "targets: Mali-G76\nshaders: [{permutations: {Q: [2, 5]}}]\n")
        self.write("my dir/-x $(y)'.frag", shader("A=Q", "Q;"))
        self.write("-b.frag", shader("A=Q") + '#include "c.glsl"\n')
        self.write("c.glsl", "int q = Q; // stand-in: T=7\n")
        results = self.results("run")["results"]
        self.assertEqual(len(results), 4)
        for result in results:
            again = subprocess.run(result["command"], shell=True, cwd=self.dir, capture_output=True, check=True,
                                   env=self.env | {"PATH": f"{Path(PROGRAM).parent}:/usr/bin"})
            counts = json.loads(again.stdout)["shaders"][0]["variants"][0]["performance"]["total_cycles"]["cycle_count"]
            self.assertEqual(counts, list(result["variants"][0]["total"]["cycles"].values()))

    def test_languages_get_their_flags(self):
        self.write("shadercost.yml", "targets: Mali-G76\nshaders: [{spec_constants: {3: 8}, opencl_version: '2.0'}]\n")
        self.write("k.cl", "__kernel void add(global float *x) {}\nkernel void\nmul(global float *x)\n{}\n")
        self.write("v.comp", "#version 450\nlayout(constant_id = 3) const int N = 1;\nvoid main() {}\n")
        subprocess.run(["glslangValidator", "-V", "v.comp", "-o", "module.spv"], cwd=self.dir, check=True, capture_output=True)
        results = self.results("run")["results"]
        self.assertEqual([r["command"].partition("Mali-G76 ")[2] for r in results], [
            "--kernel --opencl 2.0 --name add k.cl", "--kernel --opencl 2.0 --name mul k.cl",
            "--compute --vulkan --spirv -S 3=8 module.spv", "--compute --vulkan -S 3=8 v.comp"])
        self.assertIn("source rules skipped", self.sc("run").stdout)

    def test_equal_inputs_compile_once(self):
        self.write("shadercost.yml", f"targets: Mali-G76\nshaders: [{{permutations: {{SEEN: {list(range(10))}, UNSEEN: {list(range(100))}}}}}]\n")
        for name in ("a.frag", "twin.frag"):
            self.write(name, shader("A=SEEN", "SEEN; /* UNSEEN */"))
        first = self.results("run", "--jobs", 1)
        self.assertEqual((len(first["results"]), len(self.compiles())), (2000, 10))
        self.assertEqual(self.results("run"), first)
        self.assertEqual(self.compiles(), [])
        self.assertEqual(self.results("run", "--no-cache", "--jobs", 7), first)

    def test_every_input_is_in_the_key(self):
        self.write("a.frag", shader(body="X;") + '#include "x.glsl"\n')
        self.write("x.glsl", "")
        self.sc("run", "-D", "X=1")
        self.compiles()
        for flags, env in ((["-D", "X=2"], {}), (["-D", "X=1", "--api", "vulkan"], {}),
                           (["-D", "X=1"], {"STAND_IN_VERSION": "8.8.0"}), (["-D", "X=1"], {"STAND_IN_DRIVER": "r99p0"})):
            self.sc("run", *flags, env=env)
            self.assertEqual(len(self.compiles()), 2, (flags, env))
        self.write("x.glsl", "int x;\n")
        self.sc("run", "-D", "X=1")
        self.assertEqual(len(self.compiles()), 2)

    def test_ctrl_c_leaves_nothing(self):
        self.write("a.frag", shader("do=hang"))
        for number in (signal.SIGINT, signal.SIGTERM):
            child = self.start("--output", "out.txt")
            self.wait_for("hang")
            children = [int(pid) for task in Path(f"/proc/{child.pid}/task").iterdir() for pid in (task / "children").read_text().split()]
            child.send_signal(number)
            self.assertEqual(child.wait(60), -number)
            self.assertEqual([pid for pid in children + [call["pid"] for call in self.compiles()] if is_running(pid)], [])
            self.assertEqual(list(self.tmp.iterdir()), [])
            self.assertFalse((self.dir / "out.txt").exists())

    def test_a_killed_sweep_resumes(self):
        self.write("a.frag", shader())
        self.write("z.frag", shader("do=hang"))
        child = self.start("--jobs", "1")
        hung = self.wait_for("hang")
        child.kill()
        os.kill(hung["pid"], signal.SIGKILL)
        self.compiles()
        self.write("z.frag", shader("A=2"))
        self.sc("run")
        self.assertEqual([call["source"] for call in self.compiles()], [shader("A=2")] * 2)

    def test_runs_share_a_new_cache(self):
        for number in range(4):
            self.write(f"{number}.frag", shader(f"A={number}"))
        outputs = [child.communicate() for child in [self.start("--format", "json") for _ in range(4)]]
        self.assertEqual(len({out for out, _ in outputs}), 1)
        self.assertEqual([err for _, err in outputs if b"without the cache" in err or b"damaged" in err], [])
        self.assertIn("0 compiled, 8 from the cache", self.sc("run").stderr)

    def test_a_cache_that_is_damaged_or_cannot_be_written(self):
        self.write("a.frag", shader())
        clean = self.sc("run").stdout
        (self.top / "home/.cache/shadercost/cache.sqlite").write_bytes(b"rubbish" * 1000)
        for flags, note in (([], "damaged"), ([], "0 compiled"), (["--cache-dir", "a.frag/cache"], "without the cache")):
            done = self.sc("run", *flags)
            self.assertEqual(done.stdout, clean)
            self.assertIn(note, done.stderr)


main()
