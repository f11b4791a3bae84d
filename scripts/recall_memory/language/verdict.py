"""Judges a command by its output, where a pipe or a later step hid its exit status."""

import re

_READ_CHARS = 4000
_LINE_CHARS = 300
_MAX_DOCUMENTS = 10
_HERE_DOCUMENT = r"""(?s)<<-?[ \t]*['"]?(\w+)['"]?([^\n]*)\n.*?\n[ \t]*\1\b"""
_QUOTED = r"""(sh -l?i?c )?('[^']*'|"[^"]*")"""  # A shell's own argument is a script too.
_STEP = r"((?:\d?>&\d|[^;&|\n(])+)(\|[^;&\n]*|;\s*(?:echo|true)\b)?"
_SHOWS_TEXT = (
    r"(?:\S*/)?(?:cat|head|tail|less|[ef]?grep|rg|sed|awk|jq|ls|find|echo|printf|diff|curl|sort|ps"
    r"|journalctl|dmesg|(?:Get|Select)-\w+|\$\S+"
    r"|git(?: -[Cc] \S+| --\S+)* (?:log|show|diff|grep|blame|status|branch)"
    r"|gh (?:api|\w+ (?:view|list|diff))|(?:\S+ ){1,3}logs?)(?:\s|$)"
)
_SHELL_ERROR = r"(?:\S*sh|\(eval\)):.*(?:command not found|: not found$)|fatal: "
_SIGNS_OF_REFUSAL = ("command not found", "no matches found", "d option", "illegal option")
_REFUSED = (
    r"(?m)^(?:(?:\S*sh|\(eval\)):(?: line )?(?:\d+:)? "
    r"(?:(\S+): command not found|(?:command not found|no matches found): (\S+))$"
    r"|([\w-]+): (?:invalid|illegal|unrecognized) option.*)"
)
_ERROR = (
    r"(?i:(?:[\w./@-]+: ?){0,2}(?:error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?: )"
    r"|\S+(?::\d+|\(\d+,\d+\)):? (?:- )?(?:fatal )?error\b|\S+\.go:\d+:\d+: "
    r"|(?:[\w.]+\.)?[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?: "
    r"|(?:--- )?FAIL(?:ED|URE)?\b|\[?ERROR\b|npm (?:ERR!|error)|ERR_\w+|ELIFECYCLE"
    r"|g?make(?:\[\d+\])?: \*\*\*|BUILD FAIL|Segmentation fault|! \[(?:remote )?rejected\]"
    r"|.*(?:command not found|No module named|is not recognized as|: No such file or directory$)"
    r"|(?i:.*\b(?:unknown|unrecognized) (?:command|option|flag|argument))|.*: Permission denied"
    r"|(?:[\w./-]+: )?(?:[Cc]an(?:not|'t)|[Cc]ould(?: not|n't)|[Uu]nable to) "
    r"(?:connect|open|find|locate)"
    r"|.* is not a \w+ command\b|error [A-Z]|│ Error: |E: |× |\*\* \(\w+\) |not ok \d|FAILURES!"
    r"|Killed$|no tests ran\b|(?:PHP )?(?:Fatal|Parse) error: |thread '.*' panicked at "
)
_TRACEBACK = r"Traceback \(most recent call last\)"  # `head` cuts off the error below it.
_COUNTED_FAILURES = (
    r"(?i).*(?:(?<![\w.:#-])[1-9]\d{0,5} (?:tests? )?(?:fail(?:ed|ing|ures?)?|errors?)\b"
    r"(?! \(?fixed| handl)|\b(?:fail(?:ed|ures)?|errors):? [1-9]\d{0,5}(?:,|$))"
    r"|(?:\w+ )?exit(?:ed with)?(?: code| status)?[:= ]+[1-9]\d{0,2}$"
)
_PASSED = (
    r"(?i).*(?:\b[1-9]\d{0,5} (?:tests? )?pass(?:ed|ing)?\b|\b0 (?:fail(?:ed|ures)?|errors)\b"
    r"|\b(?:all \w+ passed|build succe|compiled successfully))|ok\b|pass$|exit(?: code)?[:= ]+0$"
)


def hidden_failure(command: str, output: str) -> str:
    """Return the line that shows that a command failed although it exited with 0, or ""."""
    if line := _refused_step(command, output[:_READ_CHARS]):
        return line
    if not output or not ("|" in command or ";" in command):
        return ""
    hidden = _hidden_steps(command)
    lines = _last_lines(output) if hidden else []
    if all(re.match(_SHOWS_TEXT, step) for step in hidden):  # The errors are another program's.
        return _first(_SHELL_ERROR, lines) if len(lines) < 3 else ""
    if counted := _first(_COUNTED_FAILURES, lines[::-1]):
        return _first(_ERROR, lines) or counted
    for number in reversed(range(len(lines))):
        if re.match(_PASSED, lines[number]):  # Tests that pass print errors on the way.
            return _first(r"(?:--- )?FAIL", lines) or _first(_ERROR, lines[number + 1 :])
    return _first(_ERROR, lines) or _first(_SHELL_ERROR, lines) or _first(_TRACEBACK, lines)


def _refused_step(command: str, output: str) -> str:
    """Return the line in which the shell or a program refuses one of this command's own steps."""
    if any(sign in output for sign in _SIGNS_OF_REFUSAL):
        for found in re.finditer(_REFUSED, output):
            name = re.escape(found[1] or found[2] or found[3])
            if re.search(rf"(?:^|[\s;|&(]){name}(?!\S)", command):
                return found[0]
    return ""


def _hidden_steps(command: str) -> list[str]:
    script = command[-10 * _READ_CHARS :]
    if 0 < script.count("<<") < _MAX_DOCUMENTS:
        script = re.sub(_HERE_DOCUMENT, r"\2", script)
    script = re.sub(_QUOTED, lambda q: f";{q[2][1:-1]};" if q[1] else "''", script[-_READ_CHARS:])
    return [step[1].lstrip() for step in re.finditer(_STEP, script) if step[2]]


def _last_lines(output: str) -> list[str]:
    end = output[-_READ_CHARS:]
    if "\x1b" in end:
        end = re.sub(r"\x1b\[[0-9;]*m", "", end)
    return [line.strip()[:_LINE_CHARS] for line in end.splitlines() if line.strip()]


def _first(pattern: str, lines: list[str]) -> str:
    return next((line for line in lines if re.match(pattern, line)), "")
