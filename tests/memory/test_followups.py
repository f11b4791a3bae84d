import pytest

from support.turns import digest, edit, section, turn

LEFT = "The migration for archived invoices is not written yet and still needs a backfill."


def work(session, path="other.py"):
    return turn("Restyle the settings page", edit(path), "Restyled.", session=session)


def first(left=LEFT):
    return turn("Add tax to invoices", edit("tax.py"), f"Invoices now carry tax.\n\n{left}")


@pytest.mark.parametrize(
    "left",
    [
        LEFT,
        "Falta migrar las facturas archivadas; todavía queda pendiente el relleno.",
        "過去の請求書の移行処理はまだ未対応です。",
    ],
)
def test_what_was_left_undone_outlasts_its_session(left):
    assert left in section(digest(first(left), work("two"), work("three")), "Open threads")


def test_later_work_on_it_ends_it():
    start = first()
    done = "Wrote the migration and the backfill for archived invoices."
    assert LEFT not in digest(start, turn("go", edit("m.sql"), done, session="two"), work("three"))


def test_a_question_ends_when_the_user_answers():
    offer = "Should I also add the tax column to the monthly export next?"
    asked = first(offer)
    assert offer in digest(asked, work("two"))
    assert offer not in digest(asked, turn("no", "Fine."), work("two"))


def test_it_lapses():
    assert LEFT not in digest(first(), *(work(f"s{n}") for n in range(70)))


def test_less_needs_to_be_said_of_it_by_work_on_the_same_file():
    left = "I haven't added the Retry-After header to 429 responses yet."
    start = first(left)
    assert left in digest(start, turn("Send Retry-After", edit("b.py"), session="2"), work("3"))
    done = turn("Send Retry-After with each 429", edit("tax.py"), session="2")
    assert left not in digest(start, done, work("3"))


@pytest.mark.parametrize(
    ("said", "is_open"),
    [
        ("The suite passes, apart from two pre-existing failures in the payroll export.", True),
        ("The calendar sync test fails now and then, and is flaky on the main branch too.", True),
        ("I also fixed two pre-existing failures in the payroll export on the way.", False),
        ("The timeout in the payroll export test may be a pre-existing failure.", False),
    ],
)
def test_a_fault_that_was_left_as_old_or_flaky_is_a_thread(said, is_open):
    assert (said in section(digest(first(said), work("two")), "Open threads")) == is_open
