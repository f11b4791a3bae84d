"""The timeline page, in headless Chromium."""

import pytest
from playwright.sync_api import expect

from recall_memory import harness
from recall_memory.base import clock
from recall_memory.base.turn import By, Event, Kind, Status, Turn
from recall_memory.cli.demo import SAMPLE
from recall_memory.history import capture, format
from recall_memory.history.log import Log
from recall_memory.view.page import PAGE

NARROW = {"width": 380, "height": 800}
HOSTILE = [
    "</script><script>document.title='broken'</script>",
    "<img src=x onerror=\"document.title='broken'\">",
    "[click](javascript:document.title='broken') ![](picture.png)",
    "<!--<script> ${content} $script &lt;b&gt; </style>",
]


def turn(ref, time, *events, session="", harness="claude", branch="main", **fields):
    """Events are (kind, text), then optionally a detail and a status."""
    events = tuple(Event(kind, str(n), *rest) for n, (kind, *rest) in enumerate(events))
    return Turn(ref, clock.normal(time), session or ref, harness, branch, events=events, **fields)


def log(world, turns):
    with world.project.store.lock():
        Log(world.project.store).append(turns)


def refs(page):
    return page.locator(".turn:visible").evaluate_all("rows => rows.map(row => row.dataset.ref)")


def row(page, ref):
    return page.locator(f".turn[data-ref='{ref}']")


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.fixture
def view(world, browser):
    """Writes and opens the page. Any error, breach of its policy or request fails the test."""
    faults = []

    def opened(fragment="", **options):
        world.recall("view", "--no-open")
        address = (world.store / PAGE).as_uri()
        page = browser.new_page(**{"timezone_id": "UTC", "locale": "en-US", **options})
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
        page.goto(address + fragment)
        return page

    yield opened
    assert faults == []


@pytest.fixture
def week(world):
    cache = turn(
        "cache",
        "2026-03-02T09:00Z",
        (Kind.PROMPT, "Add a cache for prices."),
        (Kind.CHANGED, "src/cache.py"),
        (Kind.REPLY, "Prices are **cached** for `60` seconds."),
    )
    expiry = turn(
        "expiry",
        "2026-03-03T23:30Z",
        (Kind.PROMPT, "Test the expiry."),
        (Kind.READ, "src/cache.py"),
        (Kind.COMMAND, "pytest -k expiry", "AssertionError: stale", Status.FAILED),
        harness="codex",
    )
    login = turn(
        "login",
        "2026-03-05T09:00Z",
        (Kind.PROMPT, "Fix the login page, and leave the cache alone."),
        (Kind.CHANGED, "src/login.py"),
        (Kind.COMMAND, "pytest", "", Status.OK),
        branch="fix/login",
    )
    log(world, [cache, expiry, login])


def test_every_line_of_the_samples_digest_leads_to_its_turn(world, view):
    capture.log_whole(world.project, harness.identify_or_refuse(SAMPLE))
    lines = [line for line in world.recall("show").split("\n") if line.startswith("- ")]
    page = view()
    links = page.locator("#digest a").all()
    assert len(links) == len(lines) > 5
    for line, link in zip(lines, links):
        link.click()
        target = row(page, line[-9:-1])
        expect(target.locator("summary")).to_be_focused()
        expect(target.locator(".turn-body")).to_be_in_viewport()


@pytest.mark.usefixtures("week")
def test_filters_alone_and_together(view):
    page = view()
    for control, value, kept in [
        ("#text", "CACHE", ["login", "expiry", "cache"]),
        ("#text", "prices cache", ["cache"]),
        ("#text", '"cache alone"', ["login"]),
        ("#text", '"alone cache"', []),
        ("#text", "assertionerror", ["expiry"]),
        ("#text", ".* ([", []),
        ("#file", "Cache.py", ["expiry", "cache"]),
    ]:
        page.fill(control, value)
        assert refs(page) == kept, value
        page.click("#clear")
    page.select_option("#branch", "main")
    assert refs(page) == ["expiry", "cache"]
    page.select_option("#harness", "claude")
    assert refs(page) == ["cache"]
    expect(page.locator("#count")).to_have_text("1 of 3 turns in 1 session")
    page.check("#failures")
    expect(page.locator("#timeline")).to_have_text("No turn passes these filters.")


@pytest.mark.usefixtures("week")
def test_failures_are_marked_and_a_file_leads_to_its_other_turns(view):
    page = view()
    expect(page.locator(".day.has-failures")).to_have_count(1)
    page.check("#failures")
    assert refs(page) == ["expiry"]
    page.get_by_text("1 failed").click()
    expect(page.locator(".action.failed pre")).to_have_text("AssertionError: stale")
    page.get_by_role("button", name="src/cache.py").click()
    assert refs(page) == ["expiry", "cache"]
    expect(row(page, "cache").locator("mark")).to_have_text("src/cache.py")


@pytest.mark.usefixtures("week")
@pytest.mark.parametrize(("zone", "day"), [("UTC", "Mar 3"), ("Asia/Tokyo", "Mar 4")])
def test_days_are_local_and_filter(view, zone, day):
    page = view(timezone_id=zone)
    page.get_by_role("button", name=f"{day}, 2026: 1 turn, 1 with failures").click()
    assert refs(page) == ["expiry"]
    page.click("#day")
    expect(page.locator(".session")).to_have_count(3)


@pytest.mark.usefixtures("week")
def test_a_link_gets_past_a_filter_that_hides_its_turn(view):
    page = view()
    page.fill("#text", "nowhere")
    page.locator("#digest a[href='#login']").first.click()
    expect(row(page, "login").locator(".turn-body")).to_be_visible()
    expect(page.locator("#text")).to_have_value("")


@pytest.mark.usefixtures("week")
def test_by_keyboard_alone(view):
    page = view()
    keys = page.keyboard
    keys.type("/fix")
    assert refs(page) == ["login"]
    for key in ("Enter", "j", "Enter"):
        keys.press(key)
    expect(row(page, "login").locator(".turn-body")).to_be_visible()
    keys.press("Escape")
    keys.press("f")
    assert refs(page) == ["expiry"]
    for key in ("Escape", "/", "Shift+Tab", "ArrowLeft", "ArrowLeft", "Enter"):
        keys.press(key)
    assert refs(page) == ["cache"]
    keys.press("d")
    keys.press("Enter")
    expect(page.locator(".target > summary")).to_be_focused()
    keys.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()


@pytest.mark.usefixtures("week")
def test_the_theme_follows_the_system_until_one_is_chosen(view):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").partition(",")[0]) < 128

    page = view(color_scheme="dark")
    assert is_dark()
    page.emulate_media(color_scheme="light")
    assert not is_dark()
    page.get_by_role("button", name="Switch to the dark theme").click()
    page.reload()
    assert is_dark()


def test_turns_of_teammates_and_the_harness_and_undone_ones(world, view):
    undone = turn("undone", "2026-03-02T09:00Z", (Kind.PROMPT, "Rename it."), (Kind.UNDONE,))
    notified = turn("notified", "2026-03-02T09:05Z", (Kind.REPLY, "Built."), by=By.HARNESS)
    log(world, [entry._replace(session="mine") for entry in (undone, notified)])
    theirs = turn("theirs", "2026-03-01T09:00Z", (Kind.PROMPT, "Add\nan index."), author="Sam")
    world.project.store.write("team/sam.md", (format.HEADER + format.render(theirs)).decode())
    page = view("#theirs")
    expect(row(page, "theirs").locator(".speaker")).to_have_text("Sam")
    expect(row(page, "theirs").locator(".badge")).to_have_text("Sam")
    expect(row(page, "undone").locator(".badge")).to_have_text("Undone")
    expect(row(page, "notified").locator(".prompt")).to_have_text("Started by the harness")
    page.select_option("#who", "You")
    assert refs(page) == ["undone", "notified"]


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text_in_every_field(world, view, text):
    kinds = (Kind.PROMPT, Kind.REPLY, Kind.CHANGED, Kind.COMMAND, Kind.PULL_REQUEST, "__proto__")
    events = [(kind, text, text, text) for kind in kinds]
    log(world, [turn(text, "2026-03-02T09:00Z", *events, harness=text, branch=text, author=text)])
    world.recall("note", text)
    page = view()
    page.fill("#text", text)
    page.click(".turn > summary")
    for place in (".title", ".prompt", ".speech p:last-child", ".file", ".branch", "#digest li"):
        expect(page.locator(place).filter(has_text=text).first).to_be_visible()
    assert page.title() == "my project · Recall"
    assert page.locator("img, body style, a:not([href^='#'])").count() == 0
    assert page.locator("script").count() == 1


def test_long_lines_and_reversed_text_fit_a_narrow_window(world, view):
    long = "x" * 90_000 + "end"
    wide_table = "\n".join(["|" + "column|" * 40, "|" + "---|" * 40, "|" + "cell|" * 40])
    events = [(Kind.PROMPT, "Run \u202etxt.exe"), (Kind.REPLY, long), (Kind.REPLY, wide_table)]
    events += [(Kind.CHANGED, long[:900]), (Kind.COMMAND, long[:900], long[:900], Status.FAILED)]
    log(world, [turn("long", "2026-03-02T09:00Z", *events, branch=long[:900], author=long[:900])])
    page = view("#long", viewport=NARROW)
    expect(page.locator(".prompt")).to_have_text("Run <U+202E>txt.exe")
    page.get_by_role("button", name="Show all 90,003 characters").click()
    assert long in page.locator(".turn-body").text_content()
    page.click("#digest summary")
    expect(page.locator("#digest-body")).to_be_visible()
    assert not overflows(page)


@pytest.mark.usefixtures("week")
def test_the_policy_refuses_markup_from_strings(view, browser):
    attempt = "try { document.body.innerHTML = '<b>'; } catch (error) { error.name; }"
    unwatched = browser.new_page()
    unwatched.goto(view().url)
    assert unwatched.evaluate(attempt) == "TypeError"


def test_turns_with_impossible_times_are_still_listed(world, view):
    times = {"none": "", "early": "0001-01-01T00:00:00.000Z", "late": "9999-01-01T00:00:00.000Z"}
    usual = turn("usual", "2026-03-02T09:00Z", (Kind.PROMPT, "Hello."))
    odd = [usual._replace(ref=ref, session=ref, time=time) for ref, time in times.items()]
    log(world, [usual, *odd])
    page = view()
    page.fill("#text", "hello")
    assert sorted(refs(page)) == ["early", "late", "none", "usual"]
    expect(page.locator(".day")).to_have_count(1)


def test_notes_without_turns(world, view):
    world.recall("note", "Deploys go through staging")
    page = view(viewport=NARROW)
    expect(page.get_by_text("Deploys go through staging")).to_be_visible()
    expect(page.locator("#timeline")).to_have_text("No turn is logged yet.")


def test_ten_thousand_turns_are_all_within_reach_of_a_small_document(world, view):
    def numbered(n):
        time = clock.from_epoch(1_740_000_000 + n * 3000)
        return turn(f"t{n}", time, (Kind.PROMPT, f"Do step {n}."), session=f"s{n // 100}")

    log(world, map(numbered, range(10_000)))
    page = view()
    expect(page.locator("#count")).to_have_text("10,000 turns in 100 sessions")
    page.locator("#written").scroll_into_view_if_needed()
    expect(page.locator(".session").nth(25)).to_be_attached()
    page.fill("#text", '"step 1234."')
    assert refs(page) == ["t1234"]
    page.goto(page.url + "#t250")
    expect(row(page, "t250").locator(".turn-body")).to_be_in_viewport()
    page.get_by_role("button", name="48 earlier turns").click()
    expect(row(page, "t247").locator("summary")).to_be_focused()
    page.fill("#text", "step")
    assert page.locator("*").count() < 5000
