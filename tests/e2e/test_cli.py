"""The command line: the demo, reports and their faults, and the small commands."""

import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, ROOT, Case, main

SHADER = "#version 100\nvarying mediump vec4 tint;\nvoid main() { gl_FragColor = tint * tint; }\n"


class Cli(Case):
    def test_the_example_is_costed_and_labelled_as_an_estimate(self):
        shutil.copytree(ROOT / "fixtures/example", self.dir, dirs_exist_ok=True)
        out = self.sc("run", "--report", "json=out/results.json").stdout
        results = json.loads((self.dir / "out/results.json").read_text())
        self.assertEqual({r["status"] for r in results["results"]}, {"ok"})
        self.assertEqual(results["compiler"]["kind"], "estimate")
        self.assertEqual(out.count("These figures are estimates"), 1)
        self.assertEqual(self.sc("report", "out/results.json").stdout, out)
        self.assertEqual(self.results("report", "out/results.json"), results)
        self.assertEqual(self.results("run", "--no-cache", "--jobs", 1), results)
        self.assertNotIn("sources", self.results("run", "--no-listings"))

    def test_costliest_first(self):
        self.write("a.frag", SHADER)
        self.write("b.frag", SHADER.replace("tint * tint", "sin(tan(exp(tint)))"))
        self.assertEqual(re.findall(r"^(\w\.frag) +\d", self.sc("run").stdout, re.M), ["b.frag", "a.frag"])

    def on_terminal(self, **env: str) -> str:
        ours, theirs = pty.openpty()
        subprocess.run([PROGRAM, "run", "--no-cache"], cwd=self.dir, env=self.env | env, stdout=theirs, stderr=theirs, check=True)
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            return terminal.read(65536).decode()

    def test_colour_and_progress_only_on_a_terminal(self):
        self.write("a.frag", SHADER)
        self.assertRegex(self.on_terminal(), r"(?s)Compiling 1 of 1.*\x1b\[32mPassed")
        self.assertNotRegex(self.on_terminal(NO_COLOR="1"), r"\x1b\[[\d;]*m")
        done = self.sc("run")
        self.assertNotIn("\x1b", done.stdout + done.stderr)

    def test_usage_mistakes(self):
        self.write("a.frag", SHADER)
        for args, text in ((["rnu"], 'did you mean "run"'), (["run", "--bogus"], "run --help"), (["run", "--format", "jsno"], '"json"'),
                           (["run", "--core", "Mali-G79"], "did you mean"), (["run", "--jobs", "0"], "above zero"),
                           (["run", "--shard", "0/2"], "K from 1"), (["run", "--shard", "3/2"], "K from 1"), (["run", "--report", "json"], "NAME=FILE"),
                           (["run", "--config", "gone.yml"], "gone.yml"), (["report", "a.frag"], "a.frag:1:"), ([], "Usage")):
            self.assertIn(text, self.sc(*args, status=2).stderr)

    def test_every_command_has_help_with_examples(self):
        self.assertRegex(self.sc("--version").stdout, r"^shadercost \d+\.\d+\.\d+\n$")
        commands = re.findall(r"^  (\w+)  +[A-Z]", self.sc("--help").stdout, re.M)
        self.assertLessEqual({"run", "check", "import", "capture", "explain", "fix", "report", "diff", "merge", "post", "history",
                              "init", "doctor", "cores", "rules", "calibrate"}, set(commands))
        for command in commands:
            self.assertIn("Examples:", self.sc(command, "--help").stdout)

    def test_init_doctor_and_cores(self):
        self.write("art/my shaders/a.frag", SHADER)
        self.sc("init", "--core", "mali g76")
        self.assertEqual([(r["shader"], r["core"]) for r in self.results("run")["results"]], [("art/my shaders/a.frag", "Mali-G76")])
        self.assertIn("exists already", self.sc("init", status=2).stderr)
        self.assertRegex(self.sc("doctor").stdout, r"ok +tree +1 found")
        self.write("shadercost.yml", "target: Mali-G76\n")
        self.assertRegex(self.sc("doctor", status=2).stdout, r"problem +config +shadercost.yml:1:1")
        self.assertIn({"core": "Mali-G715", "architecture": "Valhall", "estimator": True, "malioc": None}, self.results("cores", cwd=self.top))

    def test_settings_that_reach_nothing_are_pointed_out(self):
        self.write("a.frag", SHADER)
        self.write("shadercost.yml", "shaders: [{include_dirs: comon}]\ngate: {overrides: [{paths: [a.frag, x/**], budget_cycles: 9}]}\n")
        for command in ("run", "doctor"):
            notes = self.sc(command).stderr
            self.assertEqual(re.findall(r'"(.*)" (?:does not exist|matches no shader)', notes), ["comon", "x/**"])

    def test_the_outputs_extension_names_the_format(self):
        self.write("a.frag", SHADER)
        self.sc("run", "--output", "r.json")
        self.assertEqual(json.loads((self.dir / "r.json").read_text())["format"], 1)

    def test_bash_completion(self):
        script = self.write("completion", self.sc("completion", "bash").stdout)
        for words, wanted in (("ch", "check"), ("run --shar", "--shard"), ("run --core Mali-G78A", "Mali-G78AE")):
            line = f'. {script}; COMP_WORDS=(shadercost {words}); COMP_CWORD={len(words.split())}; _shadercost; echo "${{COMPREPLY[*]}}"'
            self.assertEqual(subprocess.run(["bash", "-c", line], capture_output=True, text=True).stdout.strip(), wanted)

    def test_a_full_disk_keeps_the_old_file(self):
        self.write("a.frag", SHADER)
        self.write("out/results.json", "old")
        done = subprocess.run([PROGRAM, "run", "--report", "json=out/results.json"], cwd=self.dir, env=self.env, capture_output=True, text=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn("out/results.json: cannot write", done.stderr)
        self.assertIn("a.frag", done.stdout)
        self.assertEqual([path.read_text() for path in (self.dir / "out").iterdir()], ["old"])
        self.assertIn("No space left", self.sc("run", "--output", "/dev/full", status=2).stderr)

    def test_a_closed_pipe_keeps_the_verdict_and_the_other_reports(self):
        self.write("a.frag", SHADER + "oops")
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([PROGRAM, "run", "--report", "json=r.json"], cwd=self.dir, env=self.env, stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        self.assertEqual(done.returncode, 1)
        self.assertEqual(json.loads((self.dir / "r.json").read_text())["results"][0]["status"], "error")

    def write_endless_shader(self) -> None:
        doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60))
        self.write("a.frag", f"#version 100\n#define M0\n{doubling}void main() {{ M60 }}\n")
        self.write("b.frag", SHADER)

    def test_a_hang_in_the_front_end_costs_one_result(self):
        self.write_endless_shader()
        hung, fine = self.results("run", "--core", "Mali-G76", "--timeout", 4, status=2)["results"]
        self.assertEqual((hung["status"], fine["status"]), ("failed", "ok"))
        self.assertIn("timed out", hung["reason"])

    def test_a_crash_in_the_front_end_costs_one_result(self):
        self.write_endless_shader()
        with subprocess.Popen([PROGRAM, "run", "--core", "Mali-G76", "--format", "json"], cwd=self.dir, env=self.env,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            while not (workers := Path(f"/proc/{child.pid}/task/{child.pid}/children").read_text().split()):
                self.assertIsNone(child.poll())
                time.sleep(0.02)
            # Only the endless shader takes three seconds, whichever is compiled first.
            while int(Path(f"/proc/{workers[0]}/stat").read_text().split()[13]) < 3 * os.sysconf("SC_CLK_TCK"):
                time.sleep(0.1)
            os.kill(int(workers[0]), signal.SIGKILL)
            crashed, fine = json.load(child.stdout)["results"]
        self.assertEqual((child.returncode, crashed["status"], fine["status"]), (2, "failed", "ok"))
        self.assertIn("signal 9", crashed["reason"])


main()
