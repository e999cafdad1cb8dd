"""`check` in a clone with core.symlinks=false, as on Windows, where each symbolic link is a text file, or in a sparse one."""

from harness import main
from repository import CONFIG, RepositoryCase, shader, verdicts

ANYWHERE = "targets: [Mali-G76]\n"
INCLUDER = shader(head='#include "lib/cost.h"', name="lit")


class TextLinks(RepositoryCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("common/c.frag", shader(name="common"))
        self.write("headers/cost.h", "// stand-in: A=1\n")
        self.write("notes/read.txt", "Notes\n")
        self.clones = 0

    def clone(self, links: dict[str, str], config: str = CONFIG) -> None:
        """Commits with these links in place of the last ones, and goes on in a clone that has them as text."""
        self.dir = self.top / "project"
        self.write("shadercost.yml", config)
        for name, target in links.items():
            (self.dir / name).parent.mkdir(exist_ok=True)
            (self.dir / name).symlink_to(target)
        self.commit()
        for name in links:
            (self.dir / name).unlink()
        self.clones += 1
        self.git("clone", "--config", "core.symlinks=false", ".", f"../clone{self.clones}")
        self.dir = self.top / f"clone{self.clones}"

    def assert_stops(self, link: str, *flags: str) -> None:
        said = self.sc("check", *(flags or ("--base", "main")), status=2).stderr
        self.assertIn(f"{link}: git has a symbolic link here", said)
        self.assertIn("git config core.symlinks true", said)

    def test_every_kind_of_check_stops_and_the_cure_works(self) -> None:
        (self.dir / "shaders/shared").symlink_to("../common")
        self.sc("check", "--baseline", "costs.json", "--update")
        (self.dir / "shaders/shared").unlink()
        self.clone({"shaders/shared": "../common"})
        baseline = (self.dir / "costs.json").read_text()
        self.write("common/c.frag", shader("A=9", name="common"))
        for flags in ("--base main", "--base main --staged", "--base main --head main", "--baseline costs.json",
                      "--baseline costs.json --update", "--baseline first.json --update"):
            self.assert_stops("shaders/shared", *flags.split())
        self.assertEqual((self.dir / "costs.json").read_text(), baseline)
        self.assertFalse((self.dir / "first.json").exists())
        self.git("config", "core.symlinks", "true")
        self.assert_stops("shaders/shared")
        self.git("checkout", "--", "shaders/shared")
        self.assertEqual(verdicts(self.results("check", "--baseline", "costs.json", status=1))["shaders/shared/c.frag"], "regressed")

    def test_links_that_concern_shaders(self) -> None:
        prepared = "shaders: [{root: shaders, prepare: {command: [cat, '{input}'], depends: ['data/*.txt']}}]"
        for links, config in (({"shaders/c.frag": "../common/c.frag"}, CONFIG),
                              ({"shaders/far": "../hop", "hop": "common"}, CONFIG),
                              ({"shaders/outer": "../notes", "notes/inner": "../common"}, CONFIG),
                              ({"shaders/sdk": "../../elsewhere"}, CONFIG),
                              ({"top": "common"}, ANYWHERE + "shaders: [{root: top}]"),
                              ({"top": "."}, ANYWHERE + "shaders: [{root: top/common}]"),
                              ({"inc": "headers"}, ANYWHERE + "shaders: [{root: shaders, include_dirs: [inc]}]"),
                              ({"first.h": "headers/cost.h"}, ANYWHERE + "shaders: [{root: shaders, prelude: [first.h]}]"),
                              ({"data": "notes"}, ANYWHERE + prepared)):
            with self.subTest(links):
                self.clone(links, config)
                self.assert_stops(next(iter(links)))

    def test_links_to_includes(self) -> None:
        self.write("shaders/lit.frag", INCLUDER)
        self.write("fallback/lib/cost.h", "\n")
        for links, folders in (({"shaders/lib": "../headers"}, "headers"),
                               ({"shaders/lib": "../headers"}, "headers, fallback"),
                               ({"shaders/lib/cost.h": "../../headers/cost.h"}, "headers")):
            with self.subTest(links, folders=folders):
                self.clone(links, ANYWHERE + f"shaders: [{{root: shaders, include_dirs: [{folders}]}}]")
                self.assert_stops(next(iter(links)))

    def test_what_only_the_base_had_behind_the_link(self) -> None:
        self.write("common/read.txt", "Notes\n")
        self.clone({"shaders/shared": "../common"})
        self.write("shadercost.yml", ANYWHERE + "shaders: [{root: shaders, exclude: [shared]}]")
        self.assert_stops("shaders/shared")
        self.git("checkout", "shadercost.yml")
        self.git("mv", "common/c.frag", "shaders/c.frag")
        self.assert_stops("shaders/shared")

    def test_links_that_cannot_concern_shaders(self) -> None:
        for links, config in (({"docs": "common", "shaders/notes": "../notes", "shaders/read.txt": "../notes/read.txt",
                                "shaders/.old": "../common", "shaders/up": "..", "shaders/log.txt": "../build/log.txt",
                                "loop": "loop"}, CONFIG),
                              ({"shaders/shared": "../common"}, ANYWHERE + "shaders: [{root: shaders, exclude: [shared]}]"),
                              ({"latest": "common", "sdk": "/opt/no-such-sdk"}, ANYWHERE)):
            with self.subTest(links):
                self.clone(links, config)
                self.assertEqual(verdicts(self.check()), {})
                self.write("shaders/a.frag", shader("A=9"))
                self.assertEqual(verdicts(self.check(status=1)), {"shaders/a.frag": "regressed"})

    def test_a_link_that_a_sparse_checkout_leaves_out(self) -> None:
        self.write("shaders/other/read.txt", "Notes\n")
        (self.dir / "shaders/other/shared").symlink_to("../../common")
        (self.dir / "shaders/other/notes").symlink_to("../../notes")
        self.sc("check", "--baseline", "costs.json", "--update")
        self.branch()
        self.git("sparse-checkout", "set", "shaders/own", "common", "notes")
        self.write("notes/read.txt", "More notes\n")
        self.assertIn("Passed: 1 not checked", self.sc("check", "--base", "main").stdout)
        self.sc("check", "--baseline", "costs.json", "--update")
        self.assertIn("shaders/other/shared/c.frag", (self.dir / "costs.json").read_text())
        self.write("common/c.frag", shader("A=9", name="common"))
        for flags in ("--base", "main"), ("--baseline", "costs.json"):
            self.assertEqual(verdicts(self.results("check", *flags, status=2))["shaders/other/shared"], "incomparable")

    def test_a_file_that_takes_the_place_of_a_link_is_checked(self) -> None:
        self.clone({"shaders/c.frag": "../common/c.frag"})
        self.write("shaders/c.frag", shader("A=9", name="common"))
        self.assertEqual(verdicts(self.check(status=1)), {"shaders/c.frag": "regressed"})


main()
