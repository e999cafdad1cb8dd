#!/usr/bin/python3
"""The size and speed of the HTML report: `html_page.py [RESULTS]`, by default 100,000 made-up ones on ten cores.

Times are the CPU time of the page's thread in headless Chromium, with layout."""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from browser import CHROMIUM, Browser
from harness import PROGRAM
from made_up import result, sweep

CORES = [f"Mali-G{model}" for model in (31, 52, 57, 71, 76, 77, 78, 710, 715, 720)]


def made_up_sweep(count: int) -> dict:
    chance = random.Random(1)
    return sweep([result(f"content/shaders/surface_{i // 100:05}.frag", round(chance.lognormvariate(1, 0.8), 2), CORES[i % 10],
                         f"LIGHTS={i // 10 % 10} QUALITY=2", chance.choice(["A", "A", "LS", "T"]), input=f"{chance.getrandbits(64):x}")
                  for i in range(count)])


def milliseconds(page: Browser, action: Callable[[], object]) -> str:
    def spent() -> float:
        page.value("document.body?.offsetHeight")
        return next(metric["value"] for metric in page.call("Performance.getMetrics")["metrics"] if metric["name"] == "ThreadTime")

    before = spent()
    action()
    return f"{1000 * (spent() - before):.0f} ms"


def measure(page: Browser, report: Path) -> str:
    page.open(report)
    page.call("Performance.enable")
    actions: dict[str, Callable[[], object]] = {
        "sort": lambda: page.click(".heat .head > :nth-child(3) button"),
        "filter": lambda: page.press("/", "1"),
        "page down": lambda: (page.value("document.querySelector('.heat').focus()"), page.press("PageDown")),
        "open a shader": lambda: (page.press("Enter"), page.wait_for("dialog[open]")),
        "load": lambda: page.open(report),
    }
    return ", ".join(f"{name} {milliseconds(page, action)}" for name, action in actions.items())


def main() -> None:
    if not CHROMIUM:
        print("HTML report: skipped, as Chromium is absent")
        return
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    with tempfile.TemporaryDirectory() as folder:
        results, report = Path(folder, "results.json"), Path(folder, "report.html")
        results.write_text(json.dumps(made_up_sweep(count)))
        subprocess.run([PROGRAM, "report", results, "--format", "html", "--output", report], check=True)
        page = Browser()
        try:
            print(f"HTML report of {count} results: {report.stat().st_size / 1e6:.1f} MB; {measure(page, report)}")
        finally:
            page.close()


if __name__ == "__main__":
    main()
