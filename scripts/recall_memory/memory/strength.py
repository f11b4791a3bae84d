"""Whether a sentence of the user's is a rule, and for how long it binds."""

from recall_memory.language import cues
from recall_memory.language.phrases import clauses

NO_RULE, SESSION, GENERAL, OUTRIGHT = range(4)


def of(wording: str) -> int:
    """Return how firmly a normalized sentence gives a rule.

    One that may as well be a single request holds for its `SESSION`. The two above outlast it.
    """
    if _is_outright(wording):
        return OUTRIGHT
    if cues.ONE_STEP(cues.WHOLE_PROJECT.without(wording)):
        return NO_RULE
    parts = clauses(wording.replace(" do not ", " dont "))
    strongest = max((_of_clause(clause, wording) for clause in parts), default=NO_RULE)
    if "^ use " in wording and " ^ not " in wording:
        strongest = GENERAL
    if cues.HABIT(wording):
        strongest = max(strongest, _of_habit(wording))
    if cues.EMPHASIS(wording) and not cues.SYMPTOM(wording):
        strongest = max(strongest, SESSION)
    return min(strongest, SESSION) if strongest and cues.OCCASION(wording) else strongest


def _is_outright(wording: str) -> bool:
    is_stated = cues.LASTING(wording) or (cues.SOMEDAY(wording) and not cues.MAYBE(wording))
    return is_stated and not _describes(wording)


def _describes(wording: str) -> bool:
    """Tells "it starts but never finishes", which reports a bug, from "never finish early"."""
    words = wording.split()
    verbs = [verb for word, verb in zip(words, words[1:]) if word in ("always", "never")]
    return bool(verbs) and all(
        verb in cues.OBSERVED or (verb.endswith(("s", "ed")) and not verb.endswith(("ss", "eed")))
        for verb in verbs
    )


def _of_clause(clause: str, wording: str) -> int:
    first, *rest = clause.split()[1:-1]
    if cues.CONSULTING(clause):
        return GENERAL
    is_curt = len(rest) == 1 and (first == "dont" or (first == "no" and not _is_bare_plural(rest)))
    if not rest or rest[-1] in cues.POINTERS or is_curt:
        return NO_RULE  # "Don't push", "don't push it" and "no rebase" end with their step.
    if cues.DIRECTIVE(clause) or (first == "stop" and rest[0].endswith("ing")):
        return GENERAL
    if cues.OBLIGATION(clause) or cues.EXPECTATION(clause):
        return _of_requirement(clause)
    if cues.INSISTENCE(clause):
        return GENERAL if cues.EVERY(clause) else SESSION
    is_generic = not cues.ARTICLE(clause)
    if cues.MANNER(clause) and is_generic:
        return SESSION
    if cues.CUSTOM(clause) and not cues.SYMPTOM(wording) and not cues.STATE(clause):
        is_all_it_says = len(clauses(wording.partition(" ^ not ")[0])) == 1
        return GENERAL if is_generic and is_all_it_says and "only" not in clause else SESSION
    return NO_RULE


def _of_requirement(clause: str) -> int:
    """Tells "all dates must be UTC" from "the header must be blue" by what each speaks of."""
    is_firm = cues.OBLIGATION(clause)
    subject, demand = (cues.OBLIGATION if is_firm else cues.EXPECTATION).around(clause)
    words = subject.split() or ["it"]
    if words[-1] in cues.POINTERS or words[-1] in ("there", "i"):
        return NO_RULE  # A guess, or the user's own errand.
    if not is_firm and words[0] in cues.POINTERS:
        return NO_RULE  # "That change should be harmless" is an opinion.
    is_class = cues.EVERY(subject) or words[0] == "all" or _is_bare_plural(words)
    if cues.INVARIANT(f" ^{demand}"):
        return GENERAL if is_firm or is_class else SESSION
    if is_class:
        return GENERAL if is_firm and not cues.ARTICLE(subject) else SESSION
    return SESSION if is_firm or words[-1] == "you" else NO_RULE


def _is_bare_plural(words: list[str]) -> bool:
    return words[-1].endswith("s") and not cues.ARTICLE(f" {words[0]} ")


def _of_habit(wording: str) -> int:
    """After "whenever you …" comes either an order, or what goes wrong."""
    outcome = clauses(wording.partition(cues.HABIT.found(wording)[0])[2])[1:2]
    if outcome:
        return NO_RULE if cues.SUBJECT(outcome[0]) else GENERAL
    return NO_RULE if cues.SYMPTOM(wording) else SESSION
