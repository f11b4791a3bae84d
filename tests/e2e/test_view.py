"""The timeline page, in headless Chromium."""

import json
import re
from pathlib import Path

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
        page.set_default_timeout(15_000)
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
        page.goto(address + fragment)
        return page

    yield opened
    for context in browser.contexts:
        context.close()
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
    cited = re.findall(r" \[(\w{8})\]", world.recall("show"))
    page = view()
    links = page.locator("#digest a").all()
    assert len(links) == len(cited) > 5
    for ref, link in zip(cited, links):
        link.click()
        expect(row(page, ref).locator("summary")).to_be_focused()
        expect(row(page, ref).locator("mark:visible").first).to_be_attached()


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
    page.locator("#digest a[href^='#login']").first.click()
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
    events.append((Kind.TITLE, text, "", Status.NAMED))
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
    page.click("#show-digest")
    expect(page.locator("#digest")).to_be_visible()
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
    expect(page.locator("#digest").get_by_text("Deploys go through staging")).to_be_visible()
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
    page.goto(page.url.partition("#")[0] + "#t250")
    expect(row(page, "t250").locator(".turn-body")).to_be_in_viewport()
    page.get_by_role("button", name="48 earlier turns").click()
    expect(row(page, "t247").locator("summary")).to_be_focused()
    page.fill("#text", "step")
    assert page.locator("*").count() < 5000


def talk(world, *replies, prompt="Explain the design.", start="2026-03-02T09:00Z", minutes=5):
    """One session with a turn for each reply. Their refs are t0, t1 and so on."""
    begins = clock.to_epoch(clock.normal(start))
    for n, reply in enumerate(replies):
        time = clock.from_epoch(begins + n * minutes * clock.MINUTE)
        events = (Kind.PROMPT, prompt), (Kind.REPLY, reply)
        log(world, [turn(f"t{n}", time, *events, session="talk")])


def open_refs(page):
    return page.locator(".turn[open]").evaluate_all("rows => rows.map(row => row.dataset.ref)")


def test_sessions_are_called_what_the_terminal_calls_them(world, view):
    opening = (Kind.PROMPT, "continue from where you left off"), (Kind.CHANGED, "src/rates.py")
    commit = (Kind.COMMIT, "abc1234 Round rates to whole cents")
    log(world, [turn("rates", "2026-03-02T09:00Z", *opening, commit)])
    expect(view().locator(".session .title")).to_have_text("Round rates to whole cents")
    assert "  Round rates to whole cents\n" in world.recall("sessions")


def test_memory_leads_to_its_turns_and_its_commands_work(world, view):
    sample = [*sorted(Path(SAMPLE).with_name("earlier").iterdir()), SAMPLE]
    for transcript in sample:
        capture.log_whole(world.project, harness.identify_or_refuse(str(transcript)))
    world.logged(("why didn't you run the linter before pushing?", "It is run now."))
    listed = json.loads(world.recall("memory", "--json"))
    page = view(permissions=["clipboard-read", "clipboard-write"])
    page.keyboard.press("m")
    page.reload()
    headings = ["Rules", "Suggestions", "Decisions", "Lessons", "Open threads"]
    expect(page.locator("#memory h3")).to_have_text(headings)
    expect(page.locator("#memory li")).to_have_count(len(listed))
    for item in listed:
        page.locator("#memory li", has_text=item["id"]).locator("a").click()
        assert open_refs(page) == [item["ref"]]
    for action, state in [("keep", "In force"), ("drop", "Dropped")]:
        page.get_by_role("button", name=f"{action} {listed[0]['id']}").click()
        expect(page.locator(".copy[data-outcome=Copied]", has_text=action)).to_be_visible()
        program, *words = page.evaluate("navigator.clipboard.readText()").split()
        assert program == "recall"
        assert world.recall(*words).startswith(f"{state}: {listed[0]['id']}")


@pytest.mark.usefixtures("week")
def test_reload_and_back_keep_the_filters_and_the_open_turn(view):
    page = view("#login")
    page.locator("#text").press_sequentially("cache")
    page.fill("#file", "src/")
    page.select_option("#use", "read")
    page.select_option("#branch", "main")
    page.check("#failures")
    page.get_by_role("button", name="Mar 3").click()
    row(page, "expiry").locator("summary").click()
    filtered = page.locator("#filters").aria_snapshot()

    page.reload()
    assert (page.locator("#filters").aria_snapshot(), open_refs(page)) == (filtered, ["expiry"])
    page.locator("#digest a[href^='#login']").first.click()
    assert open_refs(page) == ["login"]
    page.go_back()
    expect(row(page, "expiry").locator(".turn-body")).to_be_visible()
    assert page.locator("#filters").aria_snapshot() == filtered
    for _ in range(6):  # One step for each control, however many keys it took.
        page.go_back()
    expect(page.locator("#text")).to_have_value("")
    assert open_refs(page) == ["login"]


@pytest.mark.usefixtures("week")
def test_a_turn_that_was_left_is_not_opened_again(view):
    page = view("#cache")
    row(page, "cache").locator("summary").click()
    page.reload()
    assert open_refs(page) == []
    page.goto(page.url + "cache")
    page.fill("#text", "login")
    page.reload()
    assert (refs(page), open_refs(page)) == (["login"], [])


@pytest.mark.usefixtures("week")
def test_an_address_that_makes_no_sense_is_explained_or_ignored(view):
    page = view("#%E0?branch=gone&day=x&use=constructor&side=left")
    expect(page.locator("#count")).to_have_text("3 turns in 3 sessions")
    expect(page.locator("#digest")).to_be_visible()


def test_a_digest_link_unfolds_marks_and_scrolls_to_the_quoted_words(world, view):
    filler = "The ledger is read from the top.\n\n" * 300
    talk(world, f"{filler}Refunds are **rounded down** in `ledger.py`, always.\n\n{filler}")
    line = "- Found: Refunds are rounded down in `ledger.py`… [t0]"
    world.project.store.write("context.md", f"## Summary\n{line}\n")
    page = view()
    page.click("#digest a")
    for _ in ("as clicked", "reloaded"):
        assert "".join(page.locator("mark").all_text_contents()) == (
            "Refunds are rounded down in ledger.py"
        )
        expect(page.locator("mark").first).to_be_in_viewport()
        page.reload()


def test_the_file_filter_tells_reading_from_changing_and_knows_a_whole_path(world, view):
    both = (Kind.READ, "src/app.ts"), (Kind.CHANGED, "src/app.ts")
    uses = {
        "wrote": [(Kind.READ, "old/src/app.ts"), *both],
        "looked": [(Kind.READ, "src/app.ts"), (Kind.CHANGED, "README.md")],
        "other": [(Kind.CHANGED, "web/src/app.tsx")],
    }
    log(world, [turn(ref, "2026-03-02T09:00Z", *e, session="one") for ref, e in uses.items()])
    page = view()
    for file, use, kept in [
        ("app.ts", "", {"wrote", "looked", "other"}),
        ("app.ts", "changed", {"wrote", "other"}),
        ("src/app.ts", "changed", {"wrote"}),
        ("src/app.ts", "read", {"looked"}),
        ("src/app.ts", "", {"wrote", "looked"}),
    ]:
        page.fill("#file", file)
        page.select_option("#use", use)
        assert set(refs(page)) == kept, (file, use)
    expect(row(page, "wrote")).to_contain_text("Changed it")
    expect(row(page, "looked")).to_contain_text("Only read it")
    row(page, "wrote").locator("summary").click()
    expect(page.locator(".file:has(mark)")).to_have_text(["src/app.ts"] * 2)


def test_text_is_found_as_the_page_shows_it(world, view):
    talk(world, "Prices are **cached** for `60`\nseconds, and it\u2019s “fine”.", "Other words.")
    page = view()
    for query in [
        '"are cached for 60 seconds"',
        "“are cached for”",
        '"are **cached** for `60`"',
        '"and it\'s"',
        '"it\u2019s “fine”"',
        '"…cached for…"',
        "[t0]",
        "prices [t0].",
    ]:
        page.fill("#text", query)
        assert refs(page) == ["t0"], query
    page.fill("#text", '"are cached for 60"')
    page.click(".turn > summary")
    marks = page.locator(".turn-body mark")
    expect(marks).to_have_text(["are", "cached", "for", "60"])


def test_a_filtered_turn_leads_to_its_neighbours_and_back(world, view):
    talk(world, *(f"Answer {n}." for n in range(60)))
    page = view()
    page.fill("#text", '"answer 50."')
    page.click(".turn > summary")
    page.get_by_role("button", name="Show in its session").click()
    for neighbour in ("t49", "t51"):
        expect(row(page, neighbour)).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".turn")).to_have_count(1)
    assert open_refs(page) == ["t50"]


def test_work_that_crosses_midnight_is_whole_on_both_days(world, view):
    talk(world, "Before.", "After.", start="2026-03-02T23:50Z", minutes=20)
    log(world, [turn("resumed", "2026-03-09T09:00Z", (Kind.PROMPT, "Go on."), session="talk")])
    page = view()
    for day in ("Mar 2", "Mar 3"):
        page.locator("#calendar").get_by_role("button", name=day).click()
        assert refs(page) == ["t0", "t1"]
        expect(page.locator(".entry h2")).to_contain_text(day)


def test_any_fence_holds_code_and_globs_keep_their_stars(world, view):
    fences = {"```c#": "```", "``` js title='a b'": "```", "~~~": "~~~", "````md": "````"}
    blocks = [f"{opening}\ncode **x**\n{closing}\nProse." for opening, closing in fences.items()]
    globs = "Lint src/**/*.ts, lib/**/*.js, **/dist/** and `a/**/b`, 2**3 or f(**a, **b)"
    talk(world, "\n".join([*blocks, "````\n```\n````", "```\nunclosed"]), f"{globs} **now**.")
    page = view("#t0")
    expect(page.locator(".speech pre")).to_have_text([*["code **x**"] * 4, "```", "unclosed"])
    expect(page.locator(".speech .lines p")).to_have_text(["Prose."] * 4)
    expect(row(page, "t1").locator(".preview")).to_have_text(f"{globs} now.".replace("`", ""))
    page.fill("#text", "src/**/*.ts")
    page.click(".turn > summary")
    expect(page.locator(".speech strong")).to_have_text(["now"])
    expect(page.locator(".speech mark")).to_have_text(["src/**/*.ts"])


@pytest.mark.usefixtures("week")
def test_latest_work_is_in_local_time_and_says_that_it_is_this_branchs(world, view):
    world.init_git()
    world.git("checkout", "-B", "fix/login")
    opening = view(timezone_id="Asia/Tokyo").locator("#digest .opening")
    said = "Latest work on this branch (fix/login): Thu, Mar 5, 2026, 18:00, 1 turn."
    expect(opening).to_have_text(said)


@pytest.mark.usefixtures("week")
def test_the_file_box_shows_a_long_path(view):
    page = view()
    page.fill("#file", "packages/server/src/billing/invoice.test.ts")
    for width in (1280, 900, 380):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator("#file").evaluate("box => box.scrollWidth <= box.clientWidth"), width


@pytest.mark.usefixtures("week")
def test_f_and_escape_keep_the_focus(view):
    page = view("#expiry")
    for key in ("f", "Escape"):
        page.keyboard.press(key)
        expect(row(page, "expiry").locator("summary")).to_be_focused()
        assert open_refs(page) == ["expiry"]
    row(page, "login").locator("summary").focus()
    page.keyboard.press("f")  # This hides the row.
    expect(page.locator(".session > summary")).to_be_focused()
    page.focus("#clear")
    page.keyboard.press("Escape")
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".session > summary").first).to_be_focused()


@pytest.mark.usefixtures("week")
def test_a_link_to_a_forgotten_turn_says_so(world, view):
    world.recall("forget", "--match", "login", "--yes")
    page = view("#login")
    expect(page.get_by_role("alert")).to_contain_text("Turn login is not on this page. It was forg")
    page.fill("#text", "cache")
    expect(page.get_by_role("alert")).to_be_hidden()
