"""Every word list that the digest uses. Structure decides first, and these only refine it."""

from recall_memory.language.phrases import Phrases
from recall_memory.language.phrases import normalized as normalized
from recall_memory.language.terms import subject

# How the user gives a rule.

LASTING = Phrases(
    """^ always, ^ never, you always need to, we always, we never, should always, should never,
    must always, must never, to always, to never, dont ever, do not ever, from now on,
    from here on, going forward, ^ rule ^, new rule, as a rule, house rule, one rule, only ever,
    keep in mind, bear in mind, ^ remember ^, ^ remember that, ^ remember we, at all times,
    sure you always, sure you never, can you always, could you always, under no circumstances,
    in this repo we, in this project we, our convention, ^ siempre, ^ nunca,
    a partir de ahora, de ahora en adelante, ^ sempre, a partir de agora, ^ toujours, ^ jamais,
    désormais, à partir de maintenant, ^ immer, niemals, ab jetzt, ab sofort, ^ всегда,
    ^ никогда, впредь, ^ دائما, ^ دائمًا, من الآن, ^ תמיד, ^ לעולם, מעכשיו, 必ず, 今後は,
    これからは, 絶対に, 禁止, ^ 以后, ^ 以後, 始终, 永远不要, 务必, 一律, 항상, 앞으로, 절대"""
)
SOMEDAY = Phrases("in future, in the future")
MAYBE = Phrases("may, might, could, maybe, perhaps, probably")
HABIT = Phrases("^ whenever you, ^ every time you, ^ each time you, ^ any time you, ^ anytime you")
DIRECTIVE = Phrases(
    """^ dont, ^ avoid, ^ only use, ^ use only, ^ prefer, i prefer, we prefer, mustnt, we dont use,
    ^ no more, off limits, off-limits, not allowed to, is forbidden, are forbidden, ^ stick to,
    ^ stick with, ^ no uses, ^ não use, ^ ne jamais, ^ не используй, ないで, 不要用, 不要使用,
    지 마"""
)
CONSULTING = Phrases(
    """^ ask before, ^ ask me before, ^ ask me first, ^ ask first, ^ check with me before,
    ^ check with me first, ^ confirm with me, ^ tell me before, ^ warn me before"""
)
OBLIGATION = Phrases("must, has to, have to")
EXPECTATION = Phrases("should, shouldnt, needs to, need to")
INVARIANT = Phrases("^ stay, ^ remain, ^ not, ^ only")
INSISTENCE = Phrases(
    """^ make sure, ^ be sure, ^ ensure, ^ remember to, i dont want, id rather, i want every,
    i expect you, ^ try not to, ^ try to avoid, ^ be careful, ^ stay out of, ^ hands off, alone ^,
    before every, before each, after every, after each, before you, before committing,
    before pushing, before merging"""
)
MANNER = Phrases("^ keep, ^ write, ^ name, ^ put, ^ follow, ^ reply, ^ respond, ^ answer, ^ be")
CUSTOM = Phrases("we use, ^ no, ^ only, only ^")
EMPHASIS = Phrases("^ important ^, ^ critical ^, ^ reminder ^, ^ convention ^, ^ constraint ^")
EVERY = Phrases("every, each, any, everything, everywhere")
ARTICLE = Phrases("the, a, an, this, that, these, those, my, it, going")
SUBJECT = Phrases("^ the, ^ a, ^ an, ^ it, ^ its, ^ i, ^ there, ^ my, ^ nothing, ^ you get")
STATE = Phrases("is, are, was, were, has, have, when, i, thats, its")
SYMPTOM = Phrases(
    """crash, crashes, fails, failed, failing, breaks, broke, broken, hangs, freezes, returns,
    throws, shows, error, errors, bug, doesnt, isnt, wont, cant, still, happens, works, output"""
)
ONE_STEP = Phrases(
    """yet, for now, right now, this time, this once, for this, for the moment, today, ^ just,
    in a sec, in a second, in a minute, in a moment, in a bit, never mind, dont worry, dont know,
    dont think, dont see, dont like, dont understand, dont care, dont bother, dont forget,
    must be a, must be the, must be something, must have been, do not know, do not worry, no idea,
    no problem, no worries, no luck, no thanks, no rush, no change, no need, no wait, first option,
    second option, first one, second one, the former, the latter, 一旦, 今回, 今は, 暂时, 这次,
    일단, por ahora"""
)
OCCASION = Phrases("ill, i will, myself, until, while i, prefer the, prefer this, prefer that")
WHOLE_PROJECT = Phrases("for this project, for this repo, for this repository, for this codebase")
POINTERS = frozenset({"it", "this", "that", "them", "these", "those", "anything", "so"})

# How the user chooses, and takes back.

FOR_NOW = Phrases("for now, this time, this once, for this, today, 今回, 这次, por ahora")
FOR_GOOD = Phrases(
    """anymore, any more, no longer, from now on, going forward, ya no, olvida, oublie, vergiss,
    забудь, 撤回, なくていい, 不用再, 取消, 취소"""
)
RETRACTION = Phrases(
    """^ forget, can forget, ^ ignore what, ^ ignore my, ^ ignore the rule, ^ disregard,
    no longer applies, no longer apply, no longer holds, never mind, nevermind, scratch that,
    ^ scrap, drop the rule, drop that rule, withdraw, withdrawn, take back, take that back,
    is lifted, doesnt apply, ya no, olvida, oublie, vergiss, забудь, 撤回, なくていい, 不用再, 取消,
    취소"""
)
QUOTING = Phrases("rule, i said, i told, instruction, olvida, oublie, vergiss, забудь, 撤回, 取消")
RELEASE = Phrases(
    """dont need to, dont have to, no need to, we no longer, you no longer, i no longer,
    no longer needed, no longer required, no longer necessary"""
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
REJECTING = Phrases(
    """instead of, rather than, switch from, move from, away from, ^ not, ^ replace, lets replace,
    ^ swap, ^ drop, lets drop, ^ ditch, lets ditch, get rid of, ^ stop using"""
)
PICKING = Phrases("use, using, go with, going with, switch to, stick with, stay with, settled on")
AFTERTHOUGHT = Phrases(
    """^ thats, ^ that is, ^ its, ^ it is, hmm, wait, sorry, change of plan, changed my mind,
    second thought, scratch that"""
)
SCOPE = Phrases("new, all, every, everything, code, tests, files, project, repo, now")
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
_ORDERING = (LASTING, SOMEDAY, HABIT, DIRECTIVE, CONSULTING, OBLIGATION, EXPECTATION, INSISTENCE)
_HINTING = (MANNER, CUSTOM, EMPHASIS, CHOICE)
_REVISING = (RETRACTION, RELEASE, PERMISSION, REPLACEMENT, REJECTING)
ANY_RULING = Phrases(
    "^ stop, ^ do not, we do not", *(p.listed for p in _ORDERING + _HINTING + _REVISING)
)
EDITING = subject("edit touch modify change")
CUE_TERMS = subject(
    """always never dont doesnt forget ignore longer anymore instead actually rather fine free feel
    use rule said told earlier thing want need make go keep scratch drop mind withdraw apply"""
)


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
