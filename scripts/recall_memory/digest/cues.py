"""Every word list that the digest uses. Structure decides first, and these only refine it.

A phrase matches whole words, in any letter case. "^" stands for the start of a clause, and a
phrase in a script without spaces matches anywhere.
"""

from functools import lru_cache

from recall_memory.digest.terms import subject

_BREAKS, _QUOTES = ",;:!?()—–，、。；：！？¿¡،", '"“”*`'
_MARKS = str.maketrans(_BREAKS + _QUOTES, "^" * len(_BREAKS) + " " * len(_QUOTES), "'’")
_CONNECTIVES = dict.fromkeys(("and", "but", "so", "also", "please", "ok", "okay", "then", "-"), "^")


@lru_cache(maxsize=1024)
def spoken(sentence: str) -> str:
    """`sentence` in the form that phrases are looked for in."""
    marked = f"{sentence.lower()} ".replace(". ", "^").translate(_MARKS)
    words = marked.replace("^", " ^ ").split()
    return f" ^ {' '.join(map(_CONNECTIVES.get, words, words))} "


@lru_cache(maxsize=4096)
def _words(said: str) -> frozenset[str]:
    return frozenset(said.split())


class Phrases:
    """Called on a `spoken` sentence, says whether it holds any of them."""

    def __init__(self, listed: str) -> None:
        self.listed = listed
        phrases = [phrase.split() for phrase in listed.split(",")]
        self.unspaced = [" ".join(words) for words in phrases if words[-1] >= "\u2e80"]
        self.spaced = [f" {' '.join(words)} " for words in phrases if words[-1] < "\u2e80"]
        self.keywords = frozenset(max(words, key=lambda w: len(w.strip("^"))) for words in phrases)

    def __call__(self, said: str) -> bool:
        if not said.isascii() and any(map(said.__contains__, self.unspaced)):
            return True
        is_possible = not self.keywords.isdisjoint(_words(said))
        return is_possible and any(map(said.__contains__, self.spaced))

    def without(self, said: str) -> str:
        for phrase in filter(said.__contains__, self.spaced + self.unspaced) if self(said) else ():
            said = said.replace(phrase, " ")
        return said


# What the user says.

LASTING = Phrases(
    """^ always, ^ never, you always need to, we always, we never, should always, should never,
    must always, must never, to always, to never, dont ever, do not ever, from now on,
    from here on, going forward, in future, in the future, ^ rule ^, new rule, as a rule,
    house rule, one rule, keep in mind, bear in mind, ^ remember, at all times,
    sure you always, sure you never, can you always, could you always, ^ whenever you,
    ^ every time you, in this repo we, in this project we, our convention, ^ siempre, ^ nunca,
    a partir de ahora, de ahora en adelante, ^ sempre, a partir de agora, ^ toujours, ^ jamais,
    désormais, à partir de maintenant, ^ immer, niemals, ab jetzt, ab sofort, ^ всегда,
    ^ никогда, впредь, ^ دائما, ^ دائمًا, من الآن, ^ תמיד, ^ לעולם, מעכשיו, 必ず, 今後は,
    これからは, 絶対に, 禁止, ^ 以后, ^ 以後, 始终, 永远不要, 务必, 一律, 항상, 앞으로, 절대"""
)
DIRECTIVE = Phrases(
    """^ dont, ^ do not, ^ avoid, ^ stop using, ^ stop adding, ^ only use, ^ use only, ^ prefer,
    i prefer, we prefer, must not, mustnt, must stay, must remain, must be, you must, we must,
    we dont use, we do not use, we use, ^ no more, off limits, not allowed to, ^ stick to,
    ^ stick with, ^ no uses, ^ não use, ^ ne jamais, ^ не используй, ないで, 不要用, 不要使用,
    지 마"""
)
ONE_STEP = Phrases(
    """yet, for now, right now, this time, this once, for this, for the moment, today, ^ just,
    never mind, dont worry, dont know, dont think, dont see, dont understand, dont care,
    dont bother, dont forget, must be a, must be the, must be something, do not know,
    do not worry, 一旦, 今回, 今は, 暂时, 这次, 일단, por ahora"""
)
POINTERS = (" it", " this", " that", " them", " these", " those", " anything", " so")
FOR_NOW = Phrases("for now, this time, this once, for this, today, 今回, 这次, por ahora")
RETRACTION = Phrases(
    """^ forget, can forget, ^ ignore what, ^ ignore my, ^ ignore the rule, ^ disregard, no longer,
    never mind, nevermind, scratch that, ^ scrap, drop the rule, drop that rule, withdraw,
    withdrawn, take back, take that back, is lifted, doesnt apply, dont need to, dont have to,
    no need to, ya no, olvida, oublie, vergiss, забудь, 撤回, なくていい, 不用再, 取消, 취소"""
)
PERMISSION = Phrases(
    """you can, you may, feel free, fine to, ^ its ^ to, is fine, are fine, is allowed, are allowed,
    youre allowed, puedes, tu peux, du darfst, можно, てもいい, 可以"""
)
REPLACEMENT = Phrases(
    """instead, actually, rather than, switch to, switch from, change of plan, changed my mind,
    on second thought, after all, ^ not, back to, en vez de, en lugar de, au lieu de, statt,
    вместо, 代わりに, ではなく, じゃなくて, やっぱり, 改用, 改成, 대신"""
)
NEGATION = Phrases("never, not, dont, no, avoid, stop, mustnt, nunca, jamais, ないで, 不要, 禁止")
CHOICE = Phrases(
    """well use, we will use, we are using, were using, were going with, well go with, go with,
    lets use, lets go, lets keep, lets stay, lets stick, lets switch, lets not, ^ use, ^ keep,
    ^ switch to, ^ stick with, ^ stay with, decided, decision, settled on, we chose, i chose,
    well keep, is fine, we dont need, no need, usaremos, vamos a usar, vamos usar, on utilise,
    on garde, wir nehmen, wir verwenden, используем, にしよう, にします, にする, でいい, を使う,
    决定, 我们用, 改用, 하자, 하기로"""
)
ASSENT = Phrases(
    """yes, yep, yeah, yup, y, sure, fine, good, great, perfect, cool, nice, sounds, looks,
    lgtm, go, ahead, proceed, continue, resume, carry on, keep going, try again, thanks, thank,
    hi, hello, hey, sí, si, dale, vale, sim, oui, ja, weiter, да, давай, продолжай, 続けて,
    お願い, 继续, 好的, 可以, 계속, 네"""
)
POLITE = Phrases("can you, could you, would you")
OBSERVED = frozenset({"mind", "get", "got", "see", "saw", "seen", "had", "did", "been"})
ANY_RULING = Phrases(
    ",".join(p.listed for p in (LASTING, DIRECTIVE, CHOICE, RETRACTION, PERMISSION, REPLACEMENT))
)
CUE_TERMS = subject(
    """always never dont doesnt forget ignore longer anymore instead actually rather fine free feel
    use rule said told earlier thing want need make go keep scratch drop mind withdraw apply"""
)


def rejected(said: str) -> str:
    """The X of "instead of X"."""
    for marker in (" instead of ", " rather than ", " switch from ", " ^ not "):
        if words := said.partition(marker)[2]:
            for end in ("^", " to ", " for "):
                words = words.partition(end)[0]
            return words
    return ""


# What the agent says.

NARRATION = Phrases(
    """^ let me, ^ lets, ^ now let, ^ now ill, ^ now i, ^ ill, ^ i will, ^ im going to,
    ^ i need to, ^ heres, ^ here is, ^ here are, ^ i see, ^ i have a, ^ voy a, ^ vou, ^ je vais,
    让我, 確認します"""
)
PLEASANTRY = Phrases(
    """youre right, youre absolutely right, good catch, good question, great question,
    i apologize, ^ sorry, feel free, anything else, youre welcome, happy to help"""
)
OFFER = Phrases(
    """want me to, would you like, shall i, should i, if you want, if youd like, i can also,
    say the word, ^ let me know, id recommend, i recommend, id suggest, i suggest, ください"""
)
NEXT = Phrases(
    """^ next ^, next up, next step, next steps, whats next, whats left, remaining, ^ todo,
    follow-up, follow-ups, still need, still needs, still to, not yet, havent, youll need,
    you need to, you can now, left to do, open question, open questions, siguiente, falta,
    próximo, prochaine, nächster, nächste, als nächstes, дальше, осталось, 次は, 次の, 残り,
    下一步, 接下来, 다음"""
)
TROUBLE = Phrases(
    """fail, fails, failed, failing, failure, failures, broken, bug, blocked, waiting,
    still running, in progress, currently, the problem, the issue, likely, probably, might,
    falla, échoue, schlägt, падает, 失敗, バグ, 待ち, 失败, 报错, 실패"""
)
REMEDY = Phrases(
    """fixed, fixes, resolved, no longer, ^ no, 0 fail, 0 failed, 0 failures, now, added,
    prevents, 修正, 修复, 수정"""
)
CHOSE = ("i chose", "i went with", "i opted", "i decided", "we decided", "i settled on")
GENERIC_HEADINGS = subject("summary changes changed made done did overview details result key")
LEANING = (
    "It ",
    "It's ",
    "This ",
    "That ",
    "That's ",
    "They ",
    "These ",
    "So ",
    "But ",
    "Because ",
)
REASON = Phrases(
    """because, instead of, rather than, so that, ^ since, root cause, caused by, the cause,
    decided, chose, deliberately, intentionally, porque, parce que, weil, потому что, ため,
    ので, 原因, 因为, 때문"""
)
