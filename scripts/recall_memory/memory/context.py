"""Gives a remembered sentence what it needs to make sense alone. No quotation is altered."""

import re

from recall_memory.base.turn import Event, Kind, Turn
from recall_memory.language import cues, prompts, prose, rivals
from recall_memory.memory import signs, stance
from recall_memory.memory.safeguards import skips_checks
from recall_memory.memory.sentences import UserSentence, topic

_QUESTION_CHARS = 130
_ANSWER_CHARS = 260
_NEIGHBOUR_CHARS = 160
_REPLY_OPENING_CHARS = 600
_COMMAND_CHARS = 70
_CLEAR_TERMS = 3  # With fewer, a sentence seldom says what it is about.
_PURPOSE = r" (for [^,.;:!?()]+)"


def with_context(sentence: UserSentence, turn: Turn) -> str:
    """Return the line for a rule or a suggestion, or "" if nothing tells what it is about."""
    text = sentence.text
    if sentence.lead_in:
        return f"{sentence.lead_in} {text}"
    has_previous = _leans(sentence) and 0 < len(sentence.previous) <= _NEIGHBOUR_CHARS
    if has_previous:
        text = prose.joined([sentence.previous, text])
    if sentence.question and not sentence.outlasts_session:
        return f"{question(sentence.question)} → {text}"
    if sentence.outlasts_session or has_previous or not _dangles(sentence):
        return text
    if cues.NEGATION(sentence.wording) and (command := _carried_out(sentence, turn)):
        # Leave to skip a check once is no standing wish.
        return "" if skips_checks(command) else f"{text} (the agent then ran `{command}`)"
    if reply := _telling_reply(sentence, turn):
        return f"{text} (the agent: {reply})"
    terms, points = _main_clause(sentence)
    return text if len(terms) >= (_CLEAR_TERMS if points else 2) else ""


def with_reason(sentence: UserSentence) -> str:
    """Return the line for a choice: the question that it answers, itself and its reason."""
    reason = sentence.following if sentence.following.startswith(cues.LEANING) else ""
    text = f"{sentence.text} {reason}".strip()
    return f"{question(sentence.question)} → {text}" if sentence.question else text


def answered(answer: Event) -> str:
    """Return the line for an answer to one of the agent's questions."""
    chosen = prompts.gist(answer.text, _ANSWER_CHARS).removesuffix(" (Recommended)")
    return f"{question(answer.detail)} → {chosen}"


def with_matter(correction: UserSentence, replaced: str) -> str:
    """Add what the replaced rule was about, if the correction does not say: "(for installs)"."""
    said = stance.of(correction.wording)
    overruled = said.rejected | said.withdrawn | rivals.of(said.offered)
    words = replaced.rstrip(".!").split()
    matter = " ".join("…" if topic(word) & overruled else word for word in words)
    if purpose := purpose_of(replaced):
        matter = purpose
    elif "…" not in matter:
        return correction.text
    if said.purpose or not topic(matter) or topic(matter) & said.offered:
        return correction.text
    return f"{correction.text} ({matter})"


def purpose_of(choice: str) -> str:
    """Return the "for the queue" of "We'll use Redis for the queue.", if it has such words."""
    purpose = re.search(_PURPOSE, choice)
    return re.split(" (?:because|since|instead|rather) ", purpose[1])[0] if purpose else ""


def question(asked: str) -> str:
    """Keep a short question whole, and of a long one the sentence that asks."""
    parts = prose.split(" ".join(asked.split())) if len(asked) > _QUESTION_CHARS else []
    return prose.clipped(next(filter(prose.is_question, parts), asked), _QUESTION_CHARS)


def _leans(sentence: UserSentence) -> bool:
    """Say whether it needs the sentence before. A longer one's "it" points within itself."""
    points = cues.POINTING(signs.unscoped(sentence.wording))
    if sentence.outlasts_session:
        return points and len(sentence.terms) < _CLEAR_TERMS
    return (points or signs.continues(sentence.text)) and len(sentence.terms) < 2 * _CLEAR_TERMS


def _main_clause(sentence: UserSentence) -> tuple[frozenset[str], bool]:
    """Return its terms, and whether it points at something with "it" or "this"."""
    main = signs.without_reason(sentence.text)
    return topic(main), cues.POINTING(signs.unscoped(cues.normalized(main)))


def _dangles(sentence: UserSentence) -> bool:
    terms, points = _main_clause(sentence)
    return len(sentence.terms) < _CLEAR_TERMS or (points and len(terms) <= _CLEAR_TERMS)


def _telling_reply(sentence: UserSentence, turn: Turn) -> str:
    """Return the agent's first short sentence on the same matter, which names what "it" was."""
    replies = turn.of(Kind.REPLY)
    for reply in replies[:1] + replies[1:][-1:]:
        for said in prose.sentences(reply.text[:_REPLY_OPENING_CHARS]):
            terms = topic(said.text)
            is_telling = terms & sentence.terms and len(terms - sentence.terms) >= _CLEAR_TERMS
            is_narration = cues.NARRATION(cues.normalized(said.text))
            if is_telling and not is_narration and len(said.text) <= _NEIGHBOUR_CHARS:
                return said.text
    return ""


def _carried_out(sentence: UserSentence, turn: Turn) -> str:
    """Return the first command of the turn that holds the sentence's terms, up to the last."""
    for event in turn.of(Kind.COMMAND):
        for command in re.split(r"&&|[;\n]", event.text):
            words = command[:_COMMAND_CHARS].split()
            for end in range(1, len(words) + 1):
                if sentence.terms <= topic(" ".join(words[:end])):
                    return " ".join(words[:end])
    return ""
