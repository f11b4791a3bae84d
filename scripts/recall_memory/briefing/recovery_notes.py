"""Recovery Notes: what earlier summaries knew, in case the new one drops it.

The new summary is not known yet when the notes are handed over. So they cover as much as they
can that is said nowhere else in the brief, and favour what the last summary already dropped.
"""

from collections import Counter
from math import sqrt

from recall_memory.language import prose
from recall_memory.language.terms import subject
from recall_memory.language.textrank import idf

MAX_NOTES = 12
_NOTE_CHARS = 240
_DROPPED_WEIGHT = 2
_LEAST_NEW_TERMS = 2


def recovery_notes(summaries: list[str], known: str) -> list[str]:
    """The most telling first, each with the number of the last summary that said it."""
    said_in = {
        prose.clipped(sentence.text, _NOTE_CHARS): number
        for number, summary in enumerate(summaries, 1)
        for sentence in prose.sentences(summary, labelled=False)
    }
    covered = subject(known)
    unsaid = {text: subject(text) - covered for text in said_in}
    latest = subject(summaries[-1] if summaries else "")
    worth = {
        term: idf(count, len(unsaid)) * (1 if term in latest else _DROPPED_WEIGHT)
        for term, count in Counter(term for terms in unsaid.values() for term in terms).items()
    }

    def gain(text: str) -> float:
        return round(sum(worth[term] for term in unsaid[text]) / sqrt(len(text)), 6)

    notes: list[str] = []
    while len(notes) < MAX_NOTES:
        unsaid = {text: terms for text, terms in unsaid.items() if len(terms) >= _LEAST_NEW_TERMS}
        if not unsaid:
            break
        best = max(unsaid, key=gain)
        notes.append(f"{best} (summary {said_in[best]})")
        covered = unsaid[best]
        unsaid = {text: terms - covered for text, terms in unsaid.items()}
    return notes
