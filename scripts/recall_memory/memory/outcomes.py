"""The one sentence that best says what came of a turn."""

import re

from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.language import chatter, prose, replies, salience
from recall_memory.language.terms import subject
from recall_memory.memory import commits

_LINE_CHARS = 180
_UNSETTLED = 0.4
_EXPLAINS = 0.5  # What a cause or a constraint counts for, against a plain outcome.
_HALVED_AFTER = 10  # Sentences of its report.
_SECOND_BEST = 0.5  # What a sentence keeps if it is cut short, or tells of a commit or a link.
_ASIDE = 0.7  # What it loses if it has no term in common with the session's purpose.
_HOUSEKEEPING = rf"{commits.HASH}|://|\bPR\b"


def best_of(turn: Turn, purpose: str) -> tuple[str, float]:
    """Return it with its weight, from the closing report or the text of a pull request.

    `purpose` says what the session is for. A sentence on something else is probably an aside.
    """
    has_failed = any(command.status == Status.FAILED for command in turn.of(Kind.COMMAND)[-1:])
    best, most, about = "", 0.0, subject(purpose)
    for report in [replies.closing(turn), *(e.detail for e in turn.of(Kind.PULL_REQUEST)[-1:])]:
        for place, (sentence, judged) in enumerate(salience.of_report(report)):
            is_settled = judged.unfinished < _UNSETTLED and not prose.is_question(sentence.text)
            if not (is_settled and replies.stands_alone(sentence)):
                continue
            if chatter.is_git_news(sentence.text):
                continue
            if has_failed and prose.error_line([sentence.text]):
                continue  # That failure is a thread, which a later run can end.
            weight = judged.outcome + _EXPLAINS * (judged.cause + judged.lasting)
            weight /= 1 + place / _HALVED_AFTER
            text = prose.clipped(sentence.text, _LINE_CHARS)
            if "…" in text or is_housekeeping(text):
                weight *= _SECOND_BEST
            weight *= 1 - _ASIDE / (1 + len(about & subject(text))) ** 2
            if weight > most:
                best, most = text, weight
    return best, round(most, 4)


def is_housekeeping(sentence: str) -> bool:
    """Say whether a sentence tells of a commit, a link or a pull request, not of the work."""
    return bool(re.search(_HOUSEKEEPING, sentence))
