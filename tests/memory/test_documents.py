import subprocess

import pytest

from recall_memory.base import git
from support.marks import needs_git
from support.turns import digest, edit, event, passed, section, turn


def wrote(path, session="one"):
    return turn("Write down the plan", edit(path), "Written.", session=session)


def documents(*turns, **options):
    latest = turn("Restyle the settings page", edit("settings.css"), "Restyled.", session="last")
    return section(digest(*turns, latest, **options), "Documents")


def test_a_document_of_an_earlier_session_is_listed_with_its_turn():
    plan = wrote("docs/plans/billing.md")
    assert f"docs/plans/billing.md [{plan.ref}]" in documents(plan)


@pytest.mark.parametrize(
    "path", ["README.md", "api/AGENTS.md", "billing.py", "/tmp/plan.md", "C:/notes/plan.md"]
)
def test_code_and_what_is_found_unasked_or_lies_outside_are_not(path):
    assert not documents(wrote(path))


def test_each_folder_shows_the_one_that_most_sessions_went_back_to():
    written = wrote("docs/billing.md")
    reading = turn("Look at the plan", event("read", "docs/billing.md"), session="two")
    listed = documents(written, reading, wrote("docs/export.md", "three"))
    assert "docs/billing.md" in listed
    assert "docs/export.md" not in listed


def test_a_document_goes_when_a_turn_removes_its_folder():
    written = wrote("docs/billing.md")
    assert not documents(written, turn("Tidy up", passed("git rm -r docs"), session="two"))


@needs_git
def test_a_document_that_the_checkout_lacks_is_not_listed(tmp_path):
    who = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    for command in (["init"], ["commit", "--allow-empty", "-m", "Start"]):
        subprocess.run(["git", *who, *command], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "kept.md").touch()
    checkout = {"worktree": str(tmp_path), "git": git.start_reading(str(tmp_path))}
    listed = documents(wrote("kept.md"), wrote("docs/gone.md"), **checkout)
    assert "kept.md" in listed
    assert "gone.md" not in listed
