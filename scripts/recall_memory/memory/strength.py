"""Whether a sentence of the user's is a rule. The word model and the structure must agree."""

from recall_memory.memory.signs import Signs

NO_RULE, SUGGESTED, BACKED, OUTRIGHT = range(4)

_LIKELY, _VERY_LIKELY, _NEARLY_SURE = 0.5, 0.7, 0.85
_LEAST_ODDS = 1.0
_FOR, _AGAINST = 3.0, 0.4  # What one sign does to the odds.


def of(probability: float, signs: Signs) -> int:
    """Return how firmly a sentence gives a rule. Those above `SUGGESTED` are in force."""
    if signs.describes:
        return NO_RULE
    if signs.commands and not signs.asks:
        return OUTRIGHT
    if signs.marked and probability >= (_NEARLY_SURE if signs.asks else _LIKELY):
        return SUGGESTED if signs.momentary else OUTRIGHT
    if not signs.momentary and _is_backed(probability, signs):
        return BACKED
    return SUGGESTED if is_worth_suggesting(odds(probability, signs)) else NO_RULE


def odds(probability: float, signs: Signs) -> float:
    """Return the model's odds that a sentence is meant to last, moved by each sign."""
    if signs.describes:
        return 0.0
    in_favour = signs.marked + signs.cites + signs.recorded + signs.corrects
    against = 3 * signs.momentary + signs.leans + signs.asks + signs.buried
    return probability / (1.01 - probability) * _FOR**in_favour * _AGAINST**against


def is_worth_suggesting(its_odds: float) -> bool:
    return its_odds >= _LEAST_ODDS


def _is_backed(probability: float, signs: Signs) -> bool:
    if signs.cites and (signs.recorded or signs.corrects):
        return probability >= _VERY_LIKELY
    if signs.leans or signs.asks or signs.buried:
        return False
    is_supported = signs.cites or signs.recorded or signs.corrects
    return probability >= (_VERY_LIKELY if is_supported else _NEARLY_SURE)
