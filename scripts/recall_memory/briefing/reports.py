"""What the agent reported: ranked, weighed with hindsight, and sorted into kinds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.briefing.budget import Fact
from recall_memory.briefing.hindsight import Hindsight
from recall_memory.language import cues, prompts, prose, replies, salience, textrank
from recall_memory.language.salience import Judgement
from recall_memory.language.terms import subject, terms
from recall_memory.memory import commits, outcomes

_LIKELY = 0.55
_FILLER = 0.4  # What a statement loses if it is surely filler.
_LASTING = 0.7  # What it gains if it is surely a trap or a constraint.
_OUTCOME = 1.8
_HOUSEKEEPING = 0.5
_FINAL, _EARLIER = 2.2, 1.3
_SHORTLIST = 120  # The best-ranked statements, which alone are examined closely.
_STATEMENT_CHARS = 320
_QUESTION_CHARS = 90
_FEWEST_TERMS = 3
_PULL_REQUEST = r"\bPR #(\d+)"
_CENTRALITY = 0.25  # The power of the TextRank score. What is central is not always what is needed.
_TOLERANCE = 0.01  # That power leaves a quarter of a score's error.


class Statement(NamedTuple):
    """A sentence of the agent's, with its terms and where it stands."""

    sentence: prose.Sentence
    terms: list[str]
    at: int  # The index of its turn.
    place: int  # Its order in the turn's closing reply.

    @property
    def prominence(self) -> float:
        """Reports put first what matters most, and so do their paragraphs."""
        in_report = 0.35 + 0.65 / (1 + self.place / 4)
        return in_report * (1.0 if self.sentence.opens or self.place < 2 else 0.55)


class Reports:
    """The last report says where work left off. Earlier ones count as far as they still hold."""

    def __init__(self, turns: Sequence[Turn], max_chars: int, engine: str, outcome: str) -> None:
        """`outcome` is the sentence that best says what came of the session."""
        self.turns = turns
        self.left_off: list[Fact] = []
        self.next_steps: list[Fact] = []
        self.done: list[Fact] = []
        self.summary: list[Fact] = []
        self.final = max((at for at, t in enumerate(turns) if t.of(Kind.REPLY)), default=-1)
        self.hashes = {commit.hash[:7] for commit in commits.made(turns)}
        statements = _statements(turns, max_chars)
        reported: list[list[str]] = [[] for _ in turns]
        for statement in statements:
            reported[statement.at] += statement.terms
        self.hindsight = Hindsight(turns, reported)
        standing = [self.hindsight.standing(at) for at in range(len(turns))]
        prior = [statement.prominence * standing[statement.at] for statement in statements]
        by_terms = [statement.terms for statement in statements]
        scores, self.engine = textrank.rank(by_terms, prior, engine, _TOLERANCE)
        worths = [p * score**_CENTRALITY for p, score in zip(prior, scores)]
        best = sorted(range(len(worths)), key=worths.__getitem__)[-_SHORTLIST:]
        ending = range(len(worths))[-10:]
        for number in sorted({*best, *ending}, key=lambda n: (-statements[n].at, n)):
            statement = statements[number]
            file = self._file_final if statement.at == self.final else self._file_earlier
            judged = salience.judge(statement.sentence, statement.place, scores[number])
            worth = worths[number] * _usefulness(judged)
            if statement.sentence.text == outcome:
                worth *= _OUTCOME
            file(statement, judged, worth)
        if turns and not replies.closing(turns[self.final]):
            self.left_off += _cut_short(turns[self.final])
        if self.final < len(turns) - 1:
            self.left_off += _unanswered(turns[-1])

    def _file_final(self, statement: Statement, judged: Judgement, worth: float) -> None:
        is_question = prose.is_question(statement.sentence.text)
        if is_question and any(self.hindsight.asked[self.final + 1 :]):
            return  # The user has answered it.
        if is_question or (judged.unfinished > _LIKELY and statement.place):
            share = max(judged.unfinished, _LIKELY * is_question)
            worth = 2.6 * share / (1 + len(self.next_steps) / 3)
            self.next_steps.append(self._fact(statement, worth))
        elif not self.left_off:
            self.left_off.append(self._fact(statement, 4.0))
        elif statement.place == 1 and outcomes.is_housekeeping(self.left_off[0].text):
            self.left_off.append(self._fact(statement, 3.0))  # It says what was committed.
        elif statement.terms:
            worth *= _FINAL * (1 + 2 * judged.unfinished)
            self.left_off.append(self._fact(statement, worth))

    def _file_earlier(self, statement: Statement, judged: Judgement, worth: float) -> None:
        """What was left unfinished then is a thread, which the fold follows."""
        text, about, at = statement.sentence.text, set(statement.terms), statement.at
        is_slight = len(about) < _FEWEST_TERMS * (3 if text[-1] in ":：" else 1) or len(text) < 16
        if is_slight or prose.is_question(text) or judged.unfinished > _LIKELY:
            return
        is_rewritten = any(name[:7] not in self.hashes for name in re.findall(commits.HASH, text))
        if is_rewritten or self._has_later_news(text, at):
            return
        if outcomes.is_housekeeping(text):
            worth *= _HOUSEKEEPING
        worth *= _EARLIER * self.hindsight.freshness(about, at)
        if self.turns[at].of(Kind.CHANGED, Kind.COMMIT):
            self.done.append(self._fact(statement, worth))
        else:
            self.summary.append(self._fact(statement, worth))

    def _has_later_news(self, text: str, at: int) -> bool:
        """Whether it tells how a pull request stood, and a later report tells of that one too."""
        numbers = re.findall(_PULL_REQUEST, text)
        later = (replies.closing(turn) for turn in self.turns[at + 1 :])
        return bool(numbers) and any(f"#{numbers[0]}" in report for report in later)

    def _fact(self, statement: Statement, worth: float) -> Fact:
        turn = self.turns[statement.at]
        text, label = statement.sentence.text, statement.sentence.label
        if not statement.sentence.listed or _is_generic(label):
            label = ""
        if not statement.place and statement.at != self.final and not turn.of(Kind.CHANGED):
            asked = " ".join(" ".join(prompts.of(turn)).split())
            if prose.is_question(asked) and len(asked) <= _QUESTION_CHARS:
                text = f"{asked} → {text}"
        return Fact(prose.clipped(text, _STATEMENT_CHARS), turn.ref, worth, statement.place, label)


def _statements(turns: Sequence[Turn], max_chars: int) -> list[Statement]:
    """Those of the newest `max_chars` of replies, in their original order."""
    by_turn = []
    for at in reversed(range(len(turns))):
        if max_chars <= 0:
            break
        closing = replies.closing(turns[at])[:max_chars]
        max_chars -= len(closing)
        numbered = enumerate(replies.statements(closing))
        by_turn.append([Statement(s, terms(s.text), at, place) for place, s in numbered])
    return [statement for statements in reversed(by_turn) for statement in statements]


def _usefulness(judged: Judgement) -> float:
    return 1 - _FILLER * judged.filler + _LASTING * judged.lasting


def _is_generic(label: str) -> bool:
    return subject(label) <= cues.GENERIC_HEADINGS or cues.NARRATION(cues.normalized(label))


def _cut_short(turn: Turn) -> list[Fact]:
    last = turn.of(Kind.REPLY)[-1:]
    said = [prose.joined(s.text for s in prose.sentences(reply.text)) for reply in last]
    label = "Stopped in mid-turn, after saying"
    return [Fact(prose.clipped(text, _STATEMENT_CHARS), turn.ref, 4.0, 0, label) for text in said]


def _unanswered(turn: Turn) -> list[Fact]:
    """For a last turn without a reply, so that the report before it does not pass for its own."""
    stopped = [event.text for event in turn.of(Kind.COMMAND) if event.status == Status.STOPPED]
    if not (stopped or turn.of(Kind.INTERRUPT, Kind.ERROR)):
        return []
    text = "The last turn was stopped before any reply"
    if stopped:
        text += f", at `{prose.clipped(stopped[-1], _QUESTION_CHARS)}`"
    return [Fact(f"{text}.", turn.ref, 4.5)]
