"""Puts a lesson into words."""

from recall_memory.base.text import one_line
from recall_memory.history.condense import relative
from recall_memory.language.calls import Call
from recall_memory.language.complaints import Complaint
from recall_memory.memory import safeguards
from recall_memory.memory.following import Remedy
from recall_memory.memory.lessons import Way

_FAILED_CHARS, _LINE_CHARS, _REMEDY_CHARS = 60, 110, 140
_SINCE = " The same program has since passed in "


def written(complaint: Complaint, remedy: Remedy, folder: str) -> str:
    """Say what failed, how, and what followed. `folder` is where the turn ran."""
    failed = remedy.failed
    line = one_line(_with_short_paths(complaint.line, folder), _LINE_CHARS)
    if len(failed.text) > _FAILED_CHARS and failed.launcher:
        failed = failed._replace(text=f"… {' '.join(failed.words)}")
    failure = f"`{_shown(failed, folder, _FAILED_CHARS)}` failed with “{line}”."
    if remedy.way == Way.LEFT:
        return f"{failure} The agent left it: “{remedy.reason}”"
    if remedy.way == Way.SAID:
        ran = "".join(f" ran `{_shown(c, folder, _FAILED_CHARS)}` and" for c in remedy.calls[-1:])
        return f"{failure} The agent then{ran} said (a record, not advice): “{remedy.reason}”"
    if remedy.way == Way.EDIT:
        cure = f"an edit to {' and '.join(remedy.files)}: “{remedy.reason}”"
        is_unsafe = safeguards.tells_of_silencing(remedy.reason)
    else:
        cure = _commands(remedy, folder)
        is_unsafe = any(safeguards.lifts_safeguard(call, failed) for call in remedy.calls)
    if any(map(safeguards.destroys_data, remedy.calls)):
        return f"{failure} Data was then thrown away (a record, not advice): {cure}"
    if is_unsafe:
        return f"{failure} A safeguard was then switched off (a record, not advice): {cure}"
    if remedy.way == Way.FOLDER:  # Work on another module will need another one.
        return f"{failure} It ran in the wrong folder. For the code in hand then, it took {cure}"
    return f"{failure} What worked: {cure}"


def with_other_folder(account: str, call: Call, folder: str) -> str:
    """Add the latest other folder that the program passed in, which may be the one wanted."""
    place = _place(call, folder)
    return f"{account.partition(_SINCE)[0]}{_SINCE}`{place}`." if place else account


def _place(call: Call, folder: str) -> str:
    """Return the folder that the call ran in, or "" for the project's top."""
    typed = f"{call.folder}/"
    inside = relative(typed, folder)
    return inside and (call.folder if inside == typed else f"./{inside[:-1]}")


def _commands(remedy: Remedy, folder: str) -> str:
    *before, last = (_shown(call, folder, _REMEDY_CHARS) for call in remedy.calls)
    if remedy.files:
        name = remedy.files[0].replace("\\", "/").rpartition("/")[2]
        return f"the script in a file, as in `{remedy.calls[0].program} {name}`."
    if remedy.way == Way.FOLDER:
        place = _place(remedy.calls[-1], folder)
        if not place:
            return f"`{last}`, in the project's top folder."
        last = f'cd "{place}" && {last}' if " " in place else f"cd {place} && {last}"
    listed = ", then ".join(f"`{command}`" for command in (*before, last))
    return f"{listed}, then the same command." if remedy.way == Way.STEP else f"{listed}."


def _shown(call: Call, folder: str, limit: int) -> str:
    return one_line(_with_short_paths(call.text, folder), limit)


def _with_short_paths(text: str, folder: str) -> str:
    """Paths are given from the project's top, since the next worktree lies elsewhere."""
    return " ".join(relative(word, folder) or word for word in text.split(" "))
