"""Short lists of the words that give a sentence its structure."""

from recall_memory.language.phrases import Phrases
from recall_memory.language.phrases import normalized as normalized
from recall_memory.language.terms import subject

# What marks a sentence's reach. Whether it gives a rule at all is for `intent` to guess.

LASTING = Phrases(
    """^ always, ^ never, you always need to, we always, we never, should always, should never,
    must always, must never, to always, to never, dont ever, do not ever, from now on,
    from here on, going forward, in future, in the future, ^ rule ^, ^ rules ^, new rule,
    as a rule, house rule, house rules, ground rules, one rule, only ever, ^ remember ^,
    ^ remember that, ^ remember we, at all times, sure you always, sure you never, can you always,
    could you always, under no circumstances, in this repo we, in this project we, siempre, nunca,
    a partir de ahora, de ahora en adelante, sempre, a partir de agora, toujours, jamais,
    désormais, à partir de maintenant, immer, niemals, ab jetzt, ab sofort, всегда, никогда,
    впредь, دائما, دائمًا, من الآن, תמיד, לעולם, מעכשיו, 必ず, 今後, これからは, 絶対に, 禁止,
    ^ 以后, ^ 以後, 始终, 永远不要, 务必, 一律, 항상, 앞으로, 절대"""
)
ONE_STEP = Phrases(
    """yet, for now, right now, this time, this once, for the moment, today, ill, i will, myself,
    ^ just,
    never mind, 一旦, 今回, 今は, 暂时, 这次, 일단, por ahora"""
)
HEDGE = Phrases(
    """i think, maybe, perhaps, probably, potentially, might, i guess, i feel, wonder, wondering,
    not sure, ideally, in theory, quizás, tal vez, talvez, peut-être, vielleicht, может быть, かも,
    かな, はず, 気がする, 可能, 也许, 아마"""
)
ERRAND = Phrases(
    """^ add, ^ create, ^ build, ^ implement, ^ fix, ^ change, ^ update, ^ remove, ^ delete,
    ^ move, ^ rename, ^ investigate, ^ analyze, ^ analyse, ^ look, ^ check, ^ find, ^ review,
    ^ go, ^ try, ^ show, ^ explain, ^ execute, ^ continue, ^ make it, ^ make a, ^ write a,
    ^ do a, ^ do an, ^ do the, ^ lets, want you to, need you to, like you to, can you, could you,
    can we, need to do"""
)
CHALLENGE = Phrases(
    """why are you, why did you, why do you, why would you, why didnt you, why dont you,
    why arent, why havent you, why are we, why did we, ^ shouldnt, ^ arent we, ^ arent you,
    ^ isnt, ^ didnt, ^ doesnt, ^ dont we, you forgot, you keep, you should have, i told you,
    i already told, i said, por qué has, por que você, pourquoi tu, warum hast du, зачем ты,
    почему ты, なんで, 言ったよね, 为什么你, 我说过"""
)
THIS_BRANCH = Phrases(
    """this branch, this feature branch, the current branch, this worktree, this pr,
    this pull request, esta rama, nesta branch, cette branche, diesem branch, этой ветке,
    このブランチ, 这个分支, 이 브랜치"""
)
EVERY_PROJECT = Phrases(
    """all my projects, all of my projects, all projects, every project, any project,
    any of my projects, all my repos, all of my repos, all repos, every repo, any repo,
    any of my repos, all my repositories, every repository, across projects, todos mis proyectos,
    todos os meus projetos, tous mes projets, allen meinen projekten, всех моих проектах,
    すべてのプロジェクト, 全てのプロジェクト, 所有项目, 所有的项目, 모든 프로젝트"""
)
THIS_PROJECT = Phrases("this project, this repo, this repository, this codebase, このプロジェクト")
CONVENTIONS = Phrases(
    """convention, conventions, guideline, guidelines, style guide, our policy, our rule,
    our rules, i told you, ive told you, we said, we agreed, convención, convenção, konvention,
    規約, ルール, 规范, 约定, 규칙"""
)
POINTING = Phrases("it, this, that, them, these, those, here, there, これ, それ, この, その, 这个")
OBJECTION = Phrases(
    """no ^, nope ^, no wait, wait ^, wrong ^, stop ^, sorry ^, oops, actually, i meant,
    correction ^, again ^, いや, 違う, 不对, 아니"""
)
CONCESSION = Phrases(
    """youre right, you are right, youre absolutely right, my mistake, my bad, i should have,
    i shouldnt have, i apologize, ^ sorry, ^ got it, ^ understood, ^ noted, ^ fair, good catch,
     すみません, 失礼, 抱歉"""
)
PROMISE = Phrases(
    """from now on, going forward, in future sessions, for future sessions, next time,
    ill remember, ill keep that in mind, wont happen again, wont do that again, to memory,
    a partir de ahora, a partir de agora, désormais, ab jetzt, впредь, 今後, 次回から, 以后,
    앞으로"""
)
STEPS = Phrases(
    """push, force, force-push, commit, amend, merge, rebase, reset, deploy, publish, delete,
    overwrite, proceed, skip, go ahead, プッシュ, コミット, マージ, 削除, スキップ, 進め"""
)

# How the user takes something back.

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
FAULTING = Phrases(
    """is wrong, was wrong, is incorrect, is outdated, is out of date, is obsolete, is a mistake,
    was a mistake, isnt right, is not right, 間違, 不对, 错了"""
)
QUOTING = Phrases(
    "rule, i said, i told, instruction, olvida, oublie, vergiss, забудь, ルール, 撤回, 规则, 取消"
)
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
    mejor usa, mejor usemos, utilisons plutôt, nehmen doch, verwenden doch, doch lieber,
    вместо, 代わりに, ではなく, じゃなくて, やっぱり, 改用, 改成, 대신"""
)
REJECTING = Phrases(
    """instead of, rather than, switch from, move from, away from, ^ not, ^ replace, lets replace,
    ^ swap, ^ drop, lets drop, ^ ditch, lets ditch, get rid of, ^ stop using, switched from,
    ^ rip out, lets rip out,
    moved from, migrated from, moved off, we dropped, dont use, do not use, never use,
    no longer use, en vez de, en lugar de, em vez de, au lieu de, ^ pas, statt, ^ nicht, вместо"""
)
AUXILIARY_NOT = Phrases(
    """is not, are not, was not, were not, do not, does not, did not, will not, should not,
    must not, can not, have not, has not, its not, thats not, im not, still not, lets not, why not,
    or not, if not, to not"""
)
REJECTED = Phrases("ではなく, じゃなく, の代わりに, 대신, 말고")  # These follow what they reject.
PICKING = Phrases(
    """use, uses, using, go with, going with, switch to, switched to, stick with, stay with,
    settled on, should be, i meant, usa, usamos, usemos, usaremos, utilise, utilisons, verwende,
    verwenden, nehmen, используй"""
)
MOVING = Phrases("^ move, ^ migrate, ^ switch, ^ port, lets move, lets migrate")
AFTERTHOUGHT = Phrases(
    """^ thats, ^ that is, ^ its, ^ it is, ^ no, hmm, wait, sorry, change of plan, changed my mind,
    second thought, scratch that"""
)
SCOPE = Phrases("new, all, every, everything, code, tests, files, project, repo, now")
NEGATION = Phrases("never, not, dont, no, avoid, stop, mustnt, nunca, jamais, ないで, 不要, 禁止")
ASSENT = Phrases(
    """yes, yep, yeah, yup, y, sure, fine, good, great, perfect, cool, nice, sounds, looks,
    lgtm, go, ahead, proceed, continue, resume, carry on, keep going, try again, thanks, thank,
    hi, hello, hey, sí, si, dale, vale, sim, oui, ja, weiter, да, давай, продолжай, 続けて,
    お願い, 继续, 好的, 可以, 계속, 네"""
)
EDITING = subject("edit touch modify change")
CUE_TERMS = subject(
    """always never dont doesnt didnt shouldnt arent isnt
    forget ignore longer anymore instead actually rather fine free feel
    use rule said told earlier thing want need make go keep scratch drop mind withdraw apply
    wait wrong mistake sorry meant nope oops usa usamos usemos usaremos mejor utilise utilisons
    plutôt verwende verwenden nehmen doch lieber используй 使 使用"""
)


# What the agent says.

NARRATION = Phrases(
    """^ let me, ^ lets, ^ now let, ^ now ill, ^ now i, ^ ill, ^ i will, ^ im going to,
    ^ i need to, ^ heres, ^ here is, ^ here are, ^ i see, ^ i have a, ^ voy a, ^ vou, ^ je vais,
    让我, 確認します"""
)
OFFER = Phrases(
    """want me to, would you like, shall i, should i, if you want, if youd like, i can also,
    say the word, ^ let me know, id recommend, i recommend, id suggest, i suggest, ください"""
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
