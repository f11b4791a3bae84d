"""Work on its way out: edits until they are committed, commits until they are pushed, and pull
requests until they are merged or closed. Each is a thread.
"""

import re
from typing import Any

from recall_memory.base.checkout import TRUNKS
from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.language import prose
from recall_memory.memory import commits, removals
from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.outline import Commit
from recall_memory.memory.state import Memory
from recall_memory.memory.thread import COMMIT, EDITS, PULL_REQUEST, as_commit, as_edits, stage

_LINE_CHARS = 200
_MOST_FILES = 20
_MOST_COMMITS = 12  # Of one branch. Many people push by hand, which no turn shows.
_MOST_OF_A_STAGE = 24
_NEW_BRANCH = (["checkout", "-b"], ["checkout", "-B"], ["switch", "-c"], ["branch", "-m"])
_OVER = r"(?i)\b(?:merged|closed|landed)\b|マージ(?:した|しました|済|され[たま])|已合并"
_NOT_YET = r"(?i)\b(?:not|never|once|when|after|until|before|if|be|get|gets)\b|n['’]t\b|\?"


def fold_in(memory: Memory, turn: Turn) -> None:
    """Open what this turn leaves on the way, and end what it delivers or discards."""
    calls = [arguments for event in turn.events for arguments in commits.git_calls(event)]
    if turn.of(Kind.COMMAND, Kind.CHANGED, Kind.COMMIT, Kind.PULL_REQUEST):
        turn = turn._replace(branch=_branch_after(turn.branch, calls))
        _follow_edits(memory, turn)
    if calls or turn.of(Kind.COMMIT, Kind.PULL_REQUEST):
        _follow_commits(memory, turn)
        _open_pull_requests(memory, turn)
    _end_pull_requests(memory, turn, calls)


def _standing(memory: Memory, wanted: str) -> list[Item]:
    threads = memory.of_kind(ItemKind.THREAD)
    return [item for item in threads if item.details.get("stage") == wanted and item.stands]


def _branch_after(branch: str, calls: list[list[str]]) -> str:
    """A turn is logged under the branch that it began on, but may make or name another."""
    began_on = branch
    for arguments in calls:
        if arguments in (["checkout", began_on], ["switch", began_on]):
            branch = began_on
        named = [word.strip("\"'") for word in arguments[1:] if word[0] != "-"]
        is_first_push = arguments[0] == "push" and "-u" in arguments and len(named) == 2
        if named and (is_first_push or arguments[:2] == ["branch", "-m"]):
            made = named[-1].rpartition(":")[2]
        else:
            made = named[0] if named and arguments[:2] in _NEW_BRANCH else ""
        if made and made != "HEAD" and "$" not in made:
            branch = made
    return branch


def _edits_left(turn: Turn) -> tuple[list[str], set[str], bool]:
    """Return the paths left uncommitted, those removed, and whether the tree was cleaned."""
    paths: list[str] = []
    is_clean, is_committing, removed = False, False, set[str]()
    for event in turn.events:
        if event.kind == Kind.CHANGED and event.status != Status.REMOVED and _is_inside(event.text):
            paths.append(event.text)
        elif _cleans_up(event) or (is_committing and commits.pushes(event)):
            paths, is_clean = [], True
        # A commit whose own outcome went unseen is proved by the push after it.
        is_committing |= event.status == Status.STOPPED and "git commit" in event.text
        gone = removals.by(event, turn.folder)
        paths, removed = _outside(paths, gone), removed | gone
    return paths, removed, is_clean


def _follow_edits(memory: Memory, turn: Turn) -> None:
    paths, removed, is_clean = _edits_left(turn)
    own = None
    for item in _standing(memory, EDITS):
        left = _outside(item.details["paths"], removed.union(paths))
        if is_clean and (item.session == turn.session or item.branch == turn.branch):
            memory.end(item, turn)
        elif item.session == turn.session and paths:
            own, paths = item, paths + left
        elif not left:
            memory.end(item, turn)
        elif left != item.details["paths"]:
            memory.change(item, text=as_edits(left), details={**item.details, "paths": left})
    if not (paths and turn.branch):
        return
    paths = list(dict.fromkeys(paths))[:_MOST_FILES]
    details = {"stage": EDITS, "paths": paths, "at": memory.working_turns}
    if own:
        where = {"ref": turn.ref, "time": turn.time, "branch": turn.branch}
        memory.change(own, text=as_edits(paths), details=details, **where)
    else:
        _open(memory, turn, as_edits(paths), details)


def _outside(paths: list[str], places: set[str]) -> list[str]:
    return [path for path in paths if not removals.is_within(path, places)]


def _is_inside(path: str) -> bool:
    return bool(path) and path[0] not in "/\\~" and path[1:2] != ":"


def _cleans_up(event: Event) -> bool:
    return event.kind == Kind.COMMIT or any(map(_cleans, commits.git_calls(event)))


def _cleans(arguments: list[str]) -> bool:
    """Whether a call to git commits or discards the changes in the working tree."""
    discards = arguments[0] in ("checkout", "restore") and arguments[-1] == "."
    return arguments[0] == "commit" or "--hard" in arguments or (discards and len(arguments) < 4)


def _follow_commits(memory: Memory, turn: Turn) -> None:
    before = [
        item
        for item in _standing(memory, COMMIT)
        if item.branch == turn.branch or item.session == turn.session
    ]
    commits_before = [Commit(i.details["hash"], i.details["title"], i.ref) for i in before]
    left = commits.after(commits_before, turn)[-_MOST_COMMITS:]
    if any(call[0] == "create" for event in turn.events for call in commits.git_calls(event)):
        left = [] if turn.of(Kind.PULL_REQUEST) else left  # Opening one pushes its branch.
    unpushed = {(commit.ref, commit.title): commit for commit in left if not commit.is_pushed}
    for item in before:
        commit = unpushed.pop((item.ref, item.details["title"]), None)
        if not commit:
            memory.end(item, turn)
        elif commit.hash != item.details["hash"]:
            memory.change(item, text=as_commit(commit), details={**item.details, "hash": ""})
    for commit in unpushed.values():
        details = {"stage": COMMIT, "hash": commit.hash, "title": commit.title}
        _open(memory, turn, as_commit(commit), details)


def _open_pull_requests(memory: Memory, turn: Turn) -> None:
    """A harness may name a pull request again in each turn, even after it was merged."""
    for event in turn.of(Kind.PULL_REQUEST):
        url = event.text.partition(" ")[0]
        text = f"Pull request, no merge seen: {prose.clipped(event.text, _LINE_CHARS)}"
        threads = memory.of_kind(ItemKind.THREAD)
        known = next((item for item in threads if item.details.get("url") == url), None)
        if not known:
            number = url.rstrip("/").rpartition("/")[2]
            _open(memory, turn, text, {"stage": PULL_REQUEST, "url": url, "number": number})
        elif len(text) > len(known.text):
            memory.change(known, text=text)


def _end_pull_requests(memory: Memory, turn: Turn, calls: list[list[str]]) -> None:
    endings = [c for c in calls if c[0] in ("merge", "close") and not {"--auto", "--abort"} & {*c}]
    said = [
        (sentence, event.kind == Kind.PROMPT)
        for event in [*turn.of(Kind.PROMPT), *turn.of(Kind.REPLY)[-1:]]
        for sentence in _tells_of_an_end(event.text)
    ]
    if not (endings or said):
        return
    for item in _standing(memory, PULL_REQUEST):
        number = rf"(?i)(?:#|/|\bPR ?|request ){re.escape(item.details['number'])}\b"
        is_here = item.branch == turn.branch or item.session == turn.session
        names = {item.details["number"], f"#{item.details['number']}", item.details["url"]}
        for arguments in endings:
            named = {word.removeprefix("origin/") for word in arguments[1:] if word[0] != "-"}
            if named & {*names, item.branch} or (not named and item.branch == turn.branch):
                _end_with_its_branch(memory, item, turn)
        for sentence, is_users in said:
            is_bare = (
                is_users and len(sentence.split()) <= 5 and not re.search(r"\d|main", sentence)
            )
            if re.search(number, sentence) or (is_bare and is_here):
                _end_with_its_branch(memory, item, turn)


def _end_with_its_branch(memory: Memory, pull_request: Item, turn: Turn) -> None:
    memory.end(pull_request, turn)
    if pull_request.branch not in ("", *TRUNKS):
        for item in memory.of_kind(ItemKind.THREAD):
            is_other_request = stage(item) == PULL_REQUEST
            if item.stands and item.branch == pull_request.branch and not is_other_request:
                memory.end(item, turn)


def _tells_of_an_end(text: str) -> list[str]:
    """Return the sentences that say that something has been merged or closed."""
    if not re.search(_OVER, text[:1000]):
        return []
    found = (sentence for line in text[:1000].split("\n") for sentence in prose.split(line))
    return [s for s in found if re.search(_OVER, s) and not re.search(_NOT_YET, s)]


def _open(memory: Memory, turn: Turn, text: str, details: dict[str, Any]) -> None:
    item = memory.open(turn, ItemKind.THREAD, text, {**details, "at": memory.working_turns})
    for oldest in _standing(memory, stage(item))[:-_MOST_OF_A_STAGE]:
        memory.end(oldest, turn)
