"""Knows the agent's sentences that are about its own routine, and tell a successor nothing."""

import re

from recall_memory.language.terms import subject

_CHECK = r"(?:\b(?:tests?|specs?|suite|lint\w*|type.?check\w*|builds?|checks?|CI)|`)"
_ALL_CLEAR = (
    rf"(?i){_CHECK} (?:(?:all|still|now|also|is|are) )*(?:pass(?:es|ed|ing)?|green|clean)"
    r"(?= *(?:$|[.,;(—]|and |with |cleanly|locally))|^all (?:\S+ ){1,3}pass"
    r"|\bno (?:new|remaining|other|further) (?:\w+ )?(?:warning|error|issue|failure|change)s\b"
    r"|\b(?:I|we) did(?: not|n't) (?:need|have) to "
    r"|\bnothing (?:else |more )?(?:is )?(?:left|to do)"
    r"|\b(?:warning|error)s are (?:all )?pre-?existing|\byou can (?:verify|confirm) (?:this|it) "
    r"|\bI (?:re-?)?ran the (?:\w+ )?(?:suite|tests)"
    r"|\b(?:tests|pruebas|testes) (?:pasan|passam|passent|bestehen)\b"
    r"|テスト.{0,6}(?:通過|成功|パス)"
)
_CAVEAT = (
    r"(?i)\b(?:but|though|although|however|unless|until|must|yet|only (?:if|when|after|with|on|in)"
    r"|(?:have|has)(?: not|n't)|still need|needs|needing|requires|except|other than"
    r"|(?:apart|aside) from|pero|mais|aber)\b"
    r"|が、|場合|必要"
)
_GIT_NEWS = r"(?i)\b(?:commit(?:s|ted)?|pushed|staged|working (?:tree|directory))\b"
_GIT_TERMS = subject(
    """commit committed push staged working tree directory clean branch main master origin remote
    change everything ready review local locally successfully done new"""
)
_FEWEST_TERMS = 3


def reassures(sentence: str) -> bool:
    """Say whether it tells that the checks passed or nothing is left, with no reservation."""
    return bool(re.search(_ALL_CLEAR, sentence)) and not re.search(_CAVEAT, sentence)


def is_git_news(sentence: str) -> bool:
    """Say whether it tells that something was committed or pushed, and hardly what."""
    if not re.search(_GIT_NEWS, sentence):
        return False
    return len(subject(re.sub(r"`[^`]*`|\S+/\S+", " ", sentence)) - _GIT_TERMS) < _FEWEST_TERMS
