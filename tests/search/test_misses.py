import pytest

from recall_memory.mcp.tools import Tools
from support.searching import run

QUESTION = "Have we ever used nomad jobs for deployment"


@pytest.fixture
def ask(world):
    world.session().turn("Fix the deployment script.", "The deployment used a stale token.")
    world.session().turn("Rename the invoice columns.")
    return lambda query, **more: Tools(str(world.root)).call("recall", {"query": query, **more})


def test_a_miss_is_called_one_above_hits_that_are_still_shown(ask):
    warning, _, rest = ask(QUESTION).partition("\n")
    assert warning.startswith("No match for: ever, nomad, jobs. The best hit is weak")
    assert "stale token" in rest


def test_an_answer_has_no_warning(ask):
    answer = ask("stale deployment token")
    assert ("No match" in answer, "weak" in answer) == (False, False)


def test_one_wording_that_fits_is_enough(ask):
    answer = ask("expired credentials for deployment", also=["stale token"])
    assert answer.startswith("No match for: expired, credentials.\n")
    assert "weak" not in answer


def test_the_question_being_asked_does_not_vouch_for_itself(world, ask):
    asking = world.session().prompt(QUESTION)
    warning = ask(QUESTION, current_session=asking.session).partition("\n")[0]
    assert ("nomad" in warning, "weak" in warning) == (True, True)


def test_the_terminal_warns_beside_its_json(world, ask):
    _, out, err = run(world, "search", "--json", QUESTION)
    assert ("stale token" in out, "nomad" in err, "weak" in err) == (True, True, True)


def test_a_paraphrase_in_a_script_without_spaces_is_no_miss(world, ask):
    world.session().turn("請求書の端数処理を直して", "請求書の端数処理は切り捨てに変更しました。")
    assert "weak" not in ask("請求書の端数処理はどう決めたか教えてほしい")
    assert "weak" in ask("音声認識の学習環境を構築する手順と請求")
