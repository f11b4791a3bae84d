"""Time the page of `recall view` on a long log, or retake its picture for the docs.

    python3 benchmarks/view.py [--turns 10000]
    python3 benchmarks/view.py --screenshot

Everything happens in a temporary home. Needs Playwright, Chromium on PATH and, for the
picture, Pillow.
"""

import argparse
import io
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from pydoc_data.topics import topics
from statistics import median

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "scripts"))

from recall_memory import harness  # noqa: E402
from recall_memory.base import clock  # noqa: E402
from recall_memory.base.project import Project  # noqa: E402
from recall_memory.base.turn import Event, Kind, Status, Turn, ref_for  # noqa: E402
from recall_memory.cli.demo import SAMPLE  # noqa: E402
from recall_memory.history import capture  # noqa: E402
from recall_memory.history.log import Log  # noqa: E402
from recall_memory.view.page import PAGE  # noqa: E402

PICTURE = ROOT / "docs/images/view.png"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
SHORT_LOG = 100
VISITS = 3
TYPED = [("text", "exception handler"), ("text", "zebra"), ("file", "module_12")]

UNTIL_PAINTED = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"
KEYSTROKE = """([id, value]) => {
  const input = document.getElementById(id);
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}"""


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--turns", type=int, default=10_000)
    parser.add_argument("--screenshot", action="store_true", help="write docs/images/view.png")
    args = parser.parse_args()
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not executable:
        parser.error(f"needs one of {', '.join(BROWSERS)} on PATH")
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE", "CODEX"))]:
            del os.environ[name]
        os.environ.update(HOME=home, USERPROFILE=home)
        browser = playwright.chromium.launch(executable_path=executable)
        if args.screenshot:
            take_picture(browser, new_project(home, "parcel"))
        else:
            report(browser, home, args.turns)
        browser.close()


def take_picture(browser, project):
    from PIL import Image

    for transcript in [*sorted(Path(SAMPLE).with_name("earlier").iterdir()), SAMPLE]:
        capture.log_whole(project, harness.identify_or_refuse(str(transcript)))
    size = {"width": 1280, "height": 864}
    page = browser.new_page(viewport=size, timezone_id="UTC", locale="en-GB")
    page.goto(write_page(project).as_uri())
    page.click(".session > summary")  # Folded, it leaves room for the other sessions.
    page.click("#show-memory")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3).save(PICTURE, optimize=True)
    print(f"{PICTURE.relative_to(ROOT)}: {PICTURE.stat().st_size:,} bytes")


def report(browser, home, count):
    short = measure(browser, new_project(home, "short"), SHORT_LOG)
    long = measure(browser, new_project(home, "long"), count)
    print(f"Chromium {browser.version}\n{'turns':26}{SHORT_LOG:9,}{count:9,}{'ratio':>9}")
    for name, few in short.items():
        print(f"{name:26}{few:9.1f}{long[name]:9.1f}{long[name] / few:9.1f}")


def measure(browser, project, count):
    with project.store.lock():
        Log(project.store).append(synthetic_turns(count))
    before = os.times()
    path = write_page(project)
    after = os.times()
    writing = sum(after[2:4]) - sum(before[2:4])  # The children's user and system time.
    waits, loads, keystrokes = zip(*(visit(browser, path, count) for _ in range(VISITS)))
    each_keystroke = [median(tries) for tries in zip(*keystrokes)]
    return {
        "page, MB": path.stat().st_size / 1e6,
        "write, CPU s": writing,
        "load, elapsed ms": median(waits),
        "load, CPU ms": median(loads),
        "median keystroke, CPU ms": median(each_keystroke),
        "slowest keystroke, CPU ms": max(each_keystroke),
    }


def visit(browser, path, count):
    """CPU time is that of the page's main thread, which other programs disturb little."""
    page = browser.new_page()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_when_painted():
        page.evaluate(UNTIL_PAINTED)
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(m["value"] for m in metrics if m["name"] == "TaskDuration")

    page.goto(path.as_uri())
    load, wait = cpu_when_painted(), page.evaluate("performance.now()")
    if not page.inner_text("#count").startswith(f"{count:,} turn"):
        raise SystemExit("The page does not hold every turn.")
    page.wait_for_timeout(1000)  # The time that it takes a person to start typing.
    marks = [cpu_when_painted()]
    for control, query in TYPED:
        for end in [*range(1, len(query) + 1), 0]:
            page.evaluate(KEYSTROKE, [control, query[:end]])
            marks.append(cpu_when_painted())
    page.close()
    return wait, load, [later - earlier for earlier, later in zip(marks, marks[1:])]


def synthetic_turns(count):
    """A year of sessions of 20 turns, in the prose of Python's language reference."""
    prose, chance = " ".join(" ".join(topics.values()).split()), random.Random(0)

    def text(length):
        start = chance.randrange(len(prose) - length)
        return prose[start : start + length].strip()

    for number in range(count):
        failure = (text(200), Status.FAILED) if chance.random() < 0.15 else ("", Status.OK)
        parts = [
            (Kind.PROMPT, text(150)),
            (Kind.REPLY, text(200)),
            *((kind, f"src/module_{chance.randrange(400)}.py") for kind in ("read", "changed") * 2),
            (Kind.COMMAND, f"pytest tests/test_{chance.randrange(400)}.py", *failure),
            (Kind.REPLY, text(1200)),
        ]
        session = number // 20
        moment = 1_740_000_000 + session * 20 * 365 * clock.DAY / count + number % 20 * 240
        yield Turn(
            ref=ref_for(str(number)),
            time=clock.from_epoch(moment),
            session=f"session-{session}",
            harness=("claude", "codex", "opencode")[session % 3],
            branch=f"feature-{session // 10}",
            events=tuple(Event(kind, str(n), *rest) for n, (kind, *rest) in enumerate(parts)),
        )


def new_project(home, name):
    Path(home, name, ".recall").mkdir(parents=True)
    return Project(os.path.join(home, name))


def write_page(project):
    command = [sys.executable, ROOT / "scripts/recall.py", "view", "--no-open"]
    subprocess.run(command, cwd=project.root, check=True, stdout=subprocess.DEVNULL)
    return Path(project.store.path(PAGE))


if __name__ == "__main__":
    main()
