"""Whether a sentence of the user's is a rule. The word model and the structure must agree."""

from recall_memory.memory.signs import Signs

NO_RULE, SUGGESTED, BACKED, OUTRIGHT = range(4)

_LIKELY, _VERY_LIKELY, _NEARLY_SURE = 0.5, 0.7, 0.85
_SUREST = 0.93  # The model is fitted to tidier sentences than people type.
_LEAST_ODDS = 0.6
_FOR, _AGAINST = 3.0, 0.4  # What one sign does to the odds.


def of(probability: float, signs: Signs) -> int:
    """Return how firmly a sentence gives a rule. Those above `SUGGESTED` are in force."""
    if signs.describes:
        return NO_RULE
    if signs.commands and not signs.asks:
        return OUTRIGHT
    if not (signs.momentary or signs.tentative):
        is_doubtful = signs.asks or signs.errand or signs.buried
        if signs.marked and probability >= (_NEARLY_SURE if is_doubtful else _LIKELY):
            return OUTRIGHT
        if _is_backed(probability, signs):
            return BACKED
    return SUGGESTED if is_worth_suggesting(odds(probability, signs)) else NO_RULE


def odds(probability: float, signs: Signs) -> float:
    """Return the model's odds that a sentence is meant to last, moved by each sign."""
    if signs.describes:
        return 0.0
    is_reproach = signs.corrects or signs.challenges
    in_favour = signs.marked + signs.cites + signs.recorded + signs.promised + is_reproach
    against = 3 * signs.momentary + signs.leans + signs.buried + signs.tentative + signs.errand
    against += 2 * (signs.asks and not signs.challenges) + (not signs.prescribes)
    capped = min(probability, _SUREST)
    return capped / (1 - capped) * _FOR**in_favour * _AGAINST**against


def is_worth_suggesting(its_odds: float) -> bool:
    return its_odds >= _LEAST_ODDS


def _is_backed(probability: float, signs: Signs) -> bool:
    if signs.asks or signs.challenges:
        return False  # It implies a rule, but does not word one.
    if signs.cites and (signs.recorded or signs.promised):
        return probability >= _VERY_LIKELY
    if signs.leans or signs.buried or signs.errand or not signs.prescribes:
        return False
    is_supported = signs.cites or signs.recorded or signs.corrects or signs.promised
    return (is_supported or signs.general) and probability >= _VERY_LIKELY
