"""None of these sentences is among those that the model was fitted on."""

import pytest

from recall_memory.language import salience
from recall_memory.language.prose import Sentence


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("filler", "Let me check the other module."),
        ("filler", "All 57 tests pass."),
        ("filler", "Todas las pruebas pasan."),
        ("outcome", "The exporter now writes one file per month."),
        ("lasting", "The tests cannot share a port, because the runner starts them in parallel."),
        ("lasting", "キャッシュは共有されるため、必ずロックを取る必要があります。"),
        ("unfinished", "The Safari layout is not tested yet and still needs a look."),
        ("unfinished", "Als Nächstes fehlt noch der Export, der ist noch nicht fertig."),
    ],
)
def test_a_sentence_is_judged_by_what_it_is_good_for(kind, text):
    judged = salience.judge(Sentence(text), 1, 1.0)
    assert getattr(judged, kind) == max(judged)
    assert sum(judged) == pytest.approx(1, abs=0.001)


def test_a_central_sentence_is_less_likely_to_be_filler():
    aside, central = (salience.judge(Sentence("Rows are streamed."), 1, s) for s in (0.3, 3))
    assert central.filler < aside.filler


def test_the_end_of_a_long_report_is_read():
    report = "Added the exporter.\n" + "- Renamed a variable in a helper\n" * 500 + "It ends here."
    assert salience.of_report(report)[-1][0].text == "It ends here."
