"""What is particular to Windows, and that its results are those of Linux."""

import json
import os
import pty
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import BUILD, PROGRAM, ROOT, STAND_IN, Case, main
from repository import RepositoryCase, shader, verdicts

LINUX_PROGRAM = os.environ["SC_LINUX_PROGRAM"]
DRIVE_C = BUILD / "wine/drive_c"
STATUS_CONTROL_C_EXIT = 0xC000013A
G76 = ("--core", "Mali-G76")


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def use_crlf(folder: Path) -> None:
    for path in folder.rglob("*"):
        if path.is_file() and b"\0" not in path.read_bytes() and ".git" not in path.parts:
            path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class SameAsLinux(Case):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "fixtures/example", self.dir, dirs_exist_ok=True)

    def output(self, program: str, *args: object, cwd: Path | None = None, statuses: tuple[int, ...] = (0, 1)) -> bytes:
        done = subprocess.run([program, *map(str, args)], cwd=cwd or self.dir, env=self.env, capture_output=True)
        self.assertIn(done.returncode, statuses, done.stdout[-3000:] + done.stderr)
        return done.stdout

    def assert_same(self, *args: object, cwd: Path | None = None) -> None:
        linux, windows = (self.output(program, *args, cwd=cwd) for program in (LINUX_PROGRAM, PROGRAM))
        self.assertGreater(len(linux), 100)
        self.assertEqual(windows.decode().split("\n"), linux.decode().split("\n"))

    def test_the_example_gives_the_same_bytes(self) -> None:
        self.assert_same("run", "--no-cache", "--format", "json")
        self.assert_same("fix", "--unsafe", "--no-cache")
        self.output(LINUX_PROGRAM, "run", "--output", "results.json")
        for name in ("text", "markdown", "csv", "sarif", "junit", "html"):
            self.assert_same("report", "results.json", "--format", name)

    def test_the_rule_fixtures_give_the_same_bytes(self) -> None:
        shutil.copytree(ROOT / "fixtures/rules", self.top / "rules")
        self.assert_same("run", "--no-cache", "--format", "json", *G76, cwd=self.top / "rules")

    def test_a_baseline_passes_on_the_other_system_whose_checkout_has_other_line_ends(self) -> None:
        desk = self.top / "My Désk 水"
        shutil.copytree(self.dir, desk)
        use_crlf(desk)
        systems = [(PROGRAM, desk), (LINUX_PROGRAM, self.dir)]
        for program, folder in systems:
            self.output(program, "check", "--no-cache", "--baseline", "baseline.json", "--update", cwd=folder)
        self.assertEqual((desk / "baseline.json").read_text(), (self.dir / "baseline.json").read_text())
        shutil.copy(desk / "baseline.json", self.dir / "theirs.json")
        (desk / "theirs.json").write_bytes((self.dir / "baseline.json").read_bytes().replace(b"\n", b"\r\n"))
        for program, folder in systems:
            checked = json.loads(self.output(program, "check", "--no-cache", "--baseline", "theirs.json", "--format", "json",
                                             cwd=folder, statuses=(0,)))
            self.assertLessEqual(set(verdicts(checked).values()), {"unchanged"})
            self.assertEqual(checked["check"]["notices"], [])

    def test_both_systems_add_to_one_history(self) -> None:
        for night, program in enumerate((PROGRAM, LINUX_PROGRAM, PROGRAM), 1):
            self.output(program, "run", "--no-cache", "--output", "results.json")
            added = json.loads(self.output(program, "history", "add", "results.json", "--date", f"2026-01-0{night}",
                                           "--commit", f"c{night}", "--format", "json"))
        self.assertEqual(len(added["history"]["nights"]), 3)
        self.assert_same("history", "show", "--format", "json")


class LetterCase(Case):
    """Wine ignores case as Windows does."""

    def setUp(self) -> None:
        super().setUp()
        self.write("shaders/a.frag", shader())
        self.write("shaders/a.vert", "#version 310 es\nout vec4 tint;\nvoid main() { gl_Position = tint = vec4(1.0); }\n")
        self.write("lib/Noise/Wäve.glsl", "const float gain = 2.0;\n")

    def run_on_both(self, config: str, status: int) -> str:
        """What both systems print, which must be the same."""
        self.write("shadercost.yml", config)
        linux, windows = (subprocess.run([program, "run", *G76, "--no-cache", "--format", "json"], cwd=self.dir, env=self.env,
                                         capture_output=True, text=True) for program in (LINUX_PROGRAM, PROGRAM))
        self.assertEqual((linux.returncode, windows.returncode), (status, status), linux.stderr + windows.stderr)
        self.assertEqual((windows.stdout, windows.stderr), (linux.stdout, linux.stderr))
        return linux.stdout.replace('\\"', '"') + linux.stderr

    def test_an_include(self) -> None:
        for name in "Noise/wäve.glsl", "noise/Wäve.glsl", "Noise\\WÄVE.GLSL":
            self.write("shaders/a.frag", shader(head=f'#include "{name}"'))
            self.assertIn('its letter case is wrong; write "Noise/Wäve.glsl"',
                          self.run_on_both("shaders: [{root: shaders, include_dirs: [lib]}]", 1))

    def test_a_nearer_file_in_another_case_does_not_hide_an_include(self) -> None:
        self.write("shaders/noise/wäve.glsl", "#error the wrong file\n")
        self.write("shaders/a.frag", shader(head='#include "Noise/Wäve.glsl"'))
        self.run_on_both("shaders: [{root: shaders, include_dirs: [lib]}]", 0)

    def test_paths_in_the_config(self) -> None:
        self.write("data/file", "")
        for config, status, spelt in (("shaders: [{root: Shaders}]", 2, "shaders"),
                                      ("shaders: [{root: shaders/A.frag}]", 2, "shaders/a.frag"),
                                      ("shaders: [{root: shaders, include_dirs: [lib/noise]}]", 0, "lib/Noise"),
                                      ("shaders: [{root: shaders, prelude: [lib/noise/wäve.glsl]}]", 2, "lib/Noise/Wäve.glsl"),
                                      ("rules: ['Data\\file']", 2, "data/file"),
                                      ("targets: [{core: Mali-G76, capture: 'data\\File'}]", 2, "data/file"),
                                      ("workload: 'data\\FILE'", 2, "data/file")):
            with self.subTest(config):
                self.assertIn(f'its letter case is wrong; the disk has "{spelt}"', self.run_on_both(config, status))

    def test_a_member_of_a_program(self) -> None:
        self.assertIn("A.frag, which does not exist", self.run_on_both("shaders: [{root: shaders, programs: [[a.vert, A.frag]]}]", 2))

    def test_the_config_itself(self) -> None:
        self.write("ShaderCost.yml", "")
        self.assertIn('the disk has "ShaderCost.yml"', self.sc("run", status=2).stderr)


class Paths(Case):
    def shaders(self, *args: object, **options) -> list[str]:
        return [result["shader"] for result in self.results("run", *G76, *args, **options)["results"]]

    def test_any_spelling_of_a_path_names_the_shader_alike(self) -> None:
        name = "Wäter 水/deep sea.frag"
        path = self.write(name, shader())
        self.write("other.frag", shader())
        for spelling in (name.replace("/", "\\"), windows_path(path), windows_path(path).lower(), "\\\\?\\" + windows_path(path),
                         ".\\wäter 水\\", "Wäter 水\\*.FRAG"):
            self.assertEqual(self.shaders(spelling), [name], spelling)

    def test_includes_on_another_drive(self) -> None:
        library = DRIVE_C / "shader library"
        library.mkdir(exist_ok=True)
        self.addCleanup(shutil.rmtree, library)
        (library / "gain.glsl").write_text("const float gain = oops;\n")
        self.write("shaders/a.frag", shader(head='#include "gain.glsl"'))
        self.write("shadercost.yml", "shaders:\n  - root: .\\shaders\n    include_dirs: ['c:\\Shader Library']\n")
        self.assertIn("C:/shader library/gain.glsl:1", self.sc("run", *G76, status=1).stdout)

    def test_a_prepare_command_sees_a_copy_of_what_it_names_by_drive(self) -> None:
        self.write("a.frag", shader(head="HEAD"))
        script = self.write("tools/edit.sed", "s/HEAD//\n")
        self.write("shadercost.yml", f"shaders: [{{prepare: {{command: [sed, '-fz:{script}', '{{input}}']}}}}]\n")
        self.assertEqual(self.shaders(), ["a.frag"])
        script.write_text("s/HEAD/oops/\n")
        self.sc("run", *G76, status=1)

    def test_a_batch_file_prepares_a_shader_with_an_awkward_name(self) -> None:
        self.write("a & echo b.frag", shader())
        self.write("tools/copy.bat", b"@type %1\r\n")
        self.write("shadercost.yml", "shaders: [{prepare: {command: ['tools\\copy.bat', '{input}']}}]\n")
        self.assertEqual(self.shaders(), ["a & echo b.frag"])

    def test_a_batch_file_needs_no_extension(self) -> None:
        self.write("a.frag", shader())
        self.write("tools/gen.bat", b"@type %1\r\n")
        self.write("shadercost.yml", "shaders: [{prepare: {command: [tools/gen, '{input}']}}]\n")
        self.assertEqual(self.shaders(), ["a.frag"])

    def test_outputs_that_can_be_no_file(self) -> None:
        self.write("a.frag", shader())
        for name, cause in ("out\\", "names a folder"), ("a?.json", "no file of that name"), ("nul.json", "no file of that name"):
            self.assertIn(cause, self.sc("run", *G76, "--output", name, status=2).stderr)
        self.assertEqual([path.name for path in self.dir.iterdir()], ["a.frag"])

    def test_a_script_needs_its_interpreter(self) -> None:
        self.write("a.frag", shader())
        self.write("make.py", "")
        self.write("shadercost.yml", "shaders: [{prepare: {command: [./make.py, '{input}']}}]\n")
        self.assertIn("name its interpreter", self.results("run", *G76, status=2)["results"][0]["reason"])

    def test_a_read_only_file_is_kept(self) -> None:
        self.write("a.frag", shader())
        old = self.write("results.json", "old")
        old.chmod(0o444)
        self.assertIn("results.json: cannot write: it is read-only", self.sc("run", "--output", "results.json", status=2).stderr)
        self.assertEqual(old.read_text(), "old")
        self.sc("run", "--output", "NUL")
        self.sc("run", "--output", "night.json")
        self.sc("history", "add", "night.json", "--history", "h.db")
        (self.dir / "h.db").chmod(0o444)
        self.assertIn("h.db: is read-only", self.sc("history", "delete", "--latest", "--history", "h.db", status=2).stderr)


class Compiler(Case):
    def test_the_newest_malioc_under_program_files_is_found(self) -> None:
        arm = DRIVE_C / "Program Files/Arm"
        self.addCleanup(shutil.rmtree, arm)
        for studio in ("Arm Mobile Studio 2023.5", "Arm Performance Studio 2025.10", "Arm Performance Studio 2025.3"):
            folder = arm / studio / "mali_offline_compiler"
            folder.mkdir(parents=True)
            for name in (STAND_IN, STAND_IN + ".exe"):
                shutil.copy(name, folder)
        self.write("a.frag", shader())
        self.assertIn("C:/Program Files/Arm/Arm Performance Studio 2025.10/mali_offline_compiler/malioc.exe", self.sc("doctor").stdout)
        self.assertEqual(self.results("run", *G76)["compiler"]["kind"], "malioc")
        self.write("Bob's.frag", shader())
        self.assertRegex(self.results("run", "Bob's.frag", *G76)["results"][0]["command"], "^& 'C:/Program Files/.*' .* 'Bob''s.frag'$")

    def start_hung_compile(self, *args: str, **options) -> tuple[subprocess.Popen, int]:
        """The stand-in is the grandchild of a batch file. Returns the program, and the stand-in's process id."""
        log = self.top / "calls"
        self.write("a.frag", shader("do=hang"))
        wrapper = self.write("wrapper/malioc.cmd", f'@"{windows_path(Path(STAND_IN))}.exe" %*\r\n'.encode())
        program = subprocess.Popen([PROGRAM, "run", *G76, "--malioc", windows_path(wrapper.parent), *args], cwd=self.dir,
                                   env=self.env | {"STAND_IN_LOG": str(log)}, **options)
        self.addCleanup(program.wait)
        self.addCleanup(program.kill)
        while program.poll() is None:
            calls = map(json.loads, log.read_text().splitlines()) if log.exists() else ()
            if hung := [call["pid"] for call in calls if "do=hang" in (call["source"] or "")]:
                return program, hung[0]
            time.sleep(0.1)
        self.fail("the shader was not compiled")

    def assert_ends(self, pid: int) -> None:
        for _ in range(300):
            if not is_running(pid):
                return
            time.sleep(0.1)
        self.fail("the compiler still runs")

    def test_a_timeout_ends_the_compilers_whole_tree(self) -> None:
        program, compiler = self.start_hung_compile("--timeout", "15", stdout=subprocess.PIPE)
        self.assertIn(b"timed out after 15 s", program.communicate()[0])
        self.assert_ends(compiler)
        self.assertEqual(list(self.tmp.iterdir()), [])

    def test_ctrl_c_leaves_nothing(self) -> None:
        program, compiler = self.start_hung_compile()
        program.send_signal(signal.SIGINT)
        self.assertEqual(program.wait(60), STATUS_CONTROL_C_EXIT & 0xFF)
        self.assert_ends(compiler)
        self.assertEqual(list(self.tmp.iterdir()), [])

    def test_the_compiler_ends_when_the_program_is_killed(self) -> None:
        program, compiler = self.start_hung_compile()
        program.kill()
        self.assert_ends(compiler)


class Console(Case):
    def test_a_console_gets_names_and_colour(self) -> None:
        self.write("wäter.frag", shader())
        ours, theirs = pty.openpty()
        subprocess.run([PROGRAM, "run", *G76], cwd=self.dir, env=self.env, stdin=theirs, stdout=theirs, stderr=theirs, check=True)
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            shown = terminal.read(65536).decode().replace("\x1b[?25l", "").replace("\x1b[?25h", "")  # Wine's cursor
        self.assertRegex(shown, r"(?s)wäter\.frag.*\x1b\[32mPassed")


class Checkout(RepositoryCase):
    def test_a_crlf_checkout_in_a_folder_with_any_name(self) -> None:
        self.write("shaders/Common.glsl", "// stand-in: A=2\n")
        self.write("shaders/wäter 水.frag", shader("", head='#include "Common.glsl"', name="water"))
        self.branch()
        desk = self.top / "My Désk"
        self.git("clone", "--config", "core.autocrlf=true", "--branch", "main", self.dir, desk)
        self.assertIn(b"\r\n", (desk / "shaders/a.frag").read_bytes())
        self.assertEqual(verdicts(self.check(cwd=desk)), {})
        (desk / "shaders/Common.glsl").write_bytes(b"// stand-in: A=9\r\n")
        self.assertEqual(verdicts(self.check(cwd=desk / "shaders", status=1)), {"shaders/wäter 水.frag": "regressed"})

    def test_a_rename_that_changes_only_the_case(self) -> None:
        self.git("config", "core.ignorecase", "true")
        self.write("shaders/common.glsl", "// stand-in: A=2\n")
        self.write("shaders/c.frag", shader("", head='#include "common.glsl"', name="water"))
        self.branch()
        self.git("mv", "shaders/common.glsl", "shaders/Common.glsl")
        self.assertIn('its letter case is wrong; write "Common.glsl"', self.check(status=1)["results"][0]["reason"])
        self.write("shaders/c.frag", shader("", head='#include "Common.glsl"', name="water"))
        self.assertLessEqual(set(verdicts(self.check()).values()), {"unchanged"})
        self.write("shaders/Common.glsl", "// stand-in: A=9\n")
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/c.frag": "regressed"})

    def test_a_rename_that_git_did_not_notice(self) -> None:
        self.git("config", "core.ignorecase", "true")
        self.branch()
        (self.dir / "shaders/a.frag").rename(self.dir / "shaders/A.frag")
        for flags in ("--base", "main"), ("--baseline", "baseline.json", "--update"):
            self.assertIn('shaders/A.frag: git has this file as "shaders/a.frag"', self.sc("check", *flags, status=2).stderr)
        self.assertFalse((self.dir / "baseline.json").exists())

    def test_a_repository_at_the_root_of_a_drive(self) -> None:
        drive = DRIVE_C.parent / "dosdevices/r:"
        drive.symlink_to(self.dir)
        self.addCleanup(drive.unlink)
        self.write("tools/cost.txt", "// stand-in: A=1\n")
        self.write("game/b.frag", shader("").replace("stand-in:", ""))
        self.write("game/gen.bat", b"@type %1\r\n@type R:\\tools\\cost.txt\r\n")
        self.write("game/shadercost.yml", "targets: [Mali-G76]\nshaders: [{prepare: {command: [./gen.bat, '{input}', 'R:/tools']}}]\n")
        self.branch()
        self.assertEqual(verdicts(self.check()), {})
        self.write("shaders/a.frag", shader("A=9"))
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/a.frag": "regressed"})
        self.write("tools/cost.txt", "// stand-in: A=9\n")
        self.assertEqual(verdicts(self.check(cwd=self.dir / "game", status=1)), {"b.frag": "regressed"})

    def test_a_shader_named_as_a_device_can_be_deleted_or_renamed(self) -> None:
        self.write("shaders/nul.frag", shader(name="nothing"))
        self.write("shaders/con.frag", shader(name="console"))
        self.branch()
        self.git("rm", "shaders/con.frag")
        self.git("mv", "shaders/nul.frag", "shaders/none.frag")
        self.write("shaders/none.frag", shader("A=9", name="nothing"))
        self.commit()
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/con.frag": "removed", "shaders/none.frag": "regressed"})

    def test_a_baseline_is_named_with_slashes(self) -> None:
        self.assertEqual(self.results("check", "--baseline", "data\\costs.json", "--update")["check"]["base"], "data/costs.json")

    def test_a_program_in_the_checkout_is_not_taken_for_git(self) -> None:
        self.branch()
        self.write("git.bat", b"@echo ran> ran.txt\r\n")
        self.check()
        self.assertFalse((self.dir / "ran.txt").exists())


main()
