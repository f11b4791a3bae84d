import json
import runpy
from pathlib import Path

import pytest

from recall_memory.language import intent
from recall_memory.memory import holding
from recall_memory.memory.fold import folded
from recall_memory.memory.state import Memory
from support.turns import turn

FIT = Path(__file__).parents[2] / "training" / "fit.py"


def test_the_shipped_table_is_what_the_script_gives():
    pytest.importorskip("sklearn")
    script = runpy.run_path(str(FIT))
    fitted = script["fitted"](script["examples"]())
    shipped = json.loads(Path(intent.WEIGHTS).read_text(encoding="utf-8"))
    assert shipped.keys() == fitted.keys()
    errors = [abs(a - b) for name in shipped for a, b in zip(shipped[name], fitted[name])]
    assert max(errors) < 0.006  # The table has two decimals.


@pytest.mark.parametrize(
    ("rule", "remark"),
    [
        ("Never truncate the ledger.", "The ledger never syncs."),
        ("We don't use singletons in this repo.", "We don't see the singleton in this file."),
        ("Nunca borres los registros.", "Borra los registros de ayer."),
        ("今後は変更の前に相談して。", "この変更を元に戻して。"),
    ],
)
def test_it_tells_a_rule_from_a_remark_in_words_that_it_has_not_seen(rule, remark):
    assert intent.of(remark).rule < 0.5 < intent.of(rule).rule


def test_the_weights_are_read_only_for_a_new_prompt():
    saved = json.dumps(folded([turn("Never push to main.")]).as_json())
    intent._table.cache_clear()
    memory = Memory.from_json(json.loads(saved))
    assert len(holding.rules(memory, "", "main") + holding.suggestions(memory, "", "main")) == 1
    assert intent._table.cache_info().currsize == 0
    folded([turn("Never reuse a nonce.")])
    assert intent._table.cache_info().currsize == 1


def test_it_tells_a_choice_from_an_errand():
    assert intent.of("We'll use Kafka for the events.").choice > 0.5
    assert intent.of("Use the profiler to find the leak.").choice < 0.5


@pytest.mark.parametrize("text", ["", "…", "🙂", "^^^", "never " * 5000])
def test_any_text_gives_probabilities(text):
    guess = intent.of(text)
    assert 0 <= guess.rule + guess.choice <= 1
