"""Classes of words, by which the word model carries what it learns of one word to its kin.

They decide nothing themselves: `training/fit.py` finds what each, and each pair, is worth.
"""

from recall_memory.language import cues
from recall_memory.language.phrases import Phrases

DUTY = Phrases(
    """should, must, has to, have to, needs to, need to, supposed to, make sure, required, debe,
    deben, deve, devem, doit, doivent, muss, müssen, должны, ように, べき, 必須, すること, 必须,
    해야"""
)
_CLASSES = {
    "practice": Phrases(
        """commit, commits, committing, committed, push, pushing, pr, prs, pull request,
        pull requests, branch, branches, merge, merging, rebase, squash, amend, git, test, tests,
        testing, mock, mocks, lint, linter, linting, formatter, ci, build, release, releases,
        version, versions, changelog, docs, documentation, readme, comment, comments, docstring,
        docstrings, dependency, dependencies, deploy, review, naming, style, convention,
        conventions, code, codebase, repo, repository, project, imports, types, migrations,
        secrets, emojis, english, pruebas, rama, testes, comentarios, comentários, commentaires,
        kommentare, коммит, тесты, コミット, ブランチ, マージ, テスト, リリース, レビュー,
        ドキュメント, コメント, 規約, 依存, デプロイ, 英語, 日本語, 提交, 分支, 测试, 注释, 文档,
        커밋, 테스트, 주석"""
    ),
    "ban": Phrases(
        """^ dont, ^ do not, ^ never, ^ no, ^ stop, ^ avoid, we dont, we do not, shouldnt,
        should not, must not, mustnt, not allowed, ^ nunca, ^ não, keine, nicht, ^ не, ないで,
        ないように, たくない, 禁止, 不要, 하지 마, 지 마세요"""
    ),
    "duty": DUTY,
    "each": Phrases(
        """whenever, every, each, any time, anytime, ^ before, ^ after, ^ when, ^ all, everywhere,
        everything, anything, only, by default, cada, chaque, jedes, 毎回, たびに, 常に, 全て,
        每次, 때마다"""
    ),
    "we": Phrases("we, our, us"),
    "custom": Phrases("^ we use, ^ we dont use, ^ we do not use, ^ we only, ^ we keep, ^ we write"),
    "wish": Phrases(
        "prefer, rather, i like, i hate, i want, id like, we want, i dont like, たい, ほしい"
    ),
    "choosing": Phrases(
        """well use, we will use, lets use, lets keep, lets not, well keep, we will keep, go with,
        going with, stick with, sticking with, stay on, stay with, staying on, decided,
        ^ decision ^, we chose, i chose, settled on, were dropping, well drop, switch to,
        switching to, decidimos, usaremos, entschieden, решили, を採用, にします, 采用, 决定,
        하기로"""
    ),
    "reason": cues.REASON,
    "errand": cues.ERRAND,
    "challenge": cues.CHALLENGE,
    "hedge": cues.HEDGE,
    "pointing": cues.POINTING,
    "lasting": cues.LASTING,
}
_PRESCRIBING = frozenset({"ban", "duty", "wish", "custom", "challenge", "lasting"})
_STATING = Phrases("^ the, ^ our, ^ my, ^ it, ^ its, ^ this, ^ there, ^ i, is, are, was, were")


def prescribes(wording: str) -> bool:
    """Say whether a sentence has any word for what ought to be, as a bare report or order lacks."""
    classes = of(wording)
    is_standing_order = "each" in classes and not _STATING(wording)
    return is_standing_order or cues.PICKING(wording) or not _PRESCRIBING.isdisjoint(classes)


def of(wording: str) -> list[str]:
    """Return the classes that a normalized sentence has a word of."""
    return [name for name, phrases in _CLASSES.items() if phrases(wording)]
