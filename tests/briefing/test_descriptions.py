"""What the digest quotes from the text of a pull request or a commit."""

from support.turns import digest, edit, event, passed, section, turn

BODY = "Labels are rendered in batches of fifty,\nso that a large order fits in memory."
UNWRAPPED = " ".join(BODY.split())
COMMIT = event("commit", "aaa1111 Batch the labels", BODY)


def work(*events):
    return turn("Print the labels of large orders", edit("labels.py"), *events, "Done.")


def test_a_commits_body_is_quoted_as_whole_sentences():
    assert UNWRAPPED in section(digest(work(COMMIT)), "Done")


def test_a_pull_requests_text_comes_before_a_commits():
    said = "Orders of any size now print as one PDF with a page for each parcel."
    pull = event("pull-request", "https://example.com/shop/pull/7 Batch the labels", said)
    done = section(digest(work(COMMIT, pull)), "Done")
    assert said in done
    assert "batches of fifty" not in done


def test_a_commit_that_was_reset_is_not_quoted():
    undone = turn("Throw that away", passed("git reset --hard HEAD~1"), "It is gone.")
    assert "batches of fifty" not in digest(work(COMMIT), undone)
