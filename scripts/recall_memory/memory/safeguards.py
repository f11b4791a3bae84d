"""Knows a remedy that lifts a safeguard or destroys data. It is reported, and never advised."""

import re

from recall_memory.language.calls import Call, added

_SAFEGUARD = (
    r"(?i)(?:^| )(?:sudo|doas|--no-(?:verify|gpg-sign|sandbox|check\S*|hooks)|--force\S*|--hard"
    r"|--(?:skip|ignore|deselect|exclude|insecure|unsafe|dangerous|allow|disable|admin)\S*"
    r"|--(?:break-system-packages|legacy-peer-deps|trusted-host|privileged|passWithNoTests)"
    r"|-D\S*skip\S*|-x test|-[km] ['\"]not|(?:\w*_)?(?:SKIP|DISABLE|ALLOW|INSECURE)\w*=\S*"
    r"|(?:HUSKY|LEFTHOOK|\w*(?:TLS|SSL)\w*)=\S*|\S*(?:hooksPath=|(?:sslVerify|gpgsign)[= ]f)\S*"
    r"|--no-(?:cov|lint|tests?|frozen\S*|strict\S*)|CI=false|--accept-data-loss"
    r"|chmod (?:-R )?777|\S*(?:Policy Bypass|HostKeyChecking=no))(?=$|[ =])"
)
_SKIPPING = (
    r"(?i)(?:^| )(?:--no-(?:verify|check\S*|lint|tests?)|--(?:skip|deselect)\S*|--force"
    r"|-D\S*skip\S*|-x test|(?:\w*_)?SKIP\w*=\S*|HUSKY=0)(?=$|[ =])"
)
_SHORT_SAFEGUARDS = {"git": ("-f", "-n", "-D"), "curl": ("-k", "-sk"), "npm": ("-f",)}
_SILENCING = (
    r"(?i)\b(?:skip|xfail|disabl|suppress|silenc|bypass|ts-ignore|ts-expect-error|ts-nocheck|noqa"
    r"|nolint|nosec|type: ?ignore|comment(?:ed|ing)? (?:it )?out|turn(?:ed|ing)? (?:it )?off"
    r"|relax|loosen|lower(?:ed|ing)? the|ignore list|\w+-ignore|allow\()"
)
_DESTROYS = (
    r"(?:migrate|db)[ :](?:reset|fresh|drop)|\b(?:dropdb|prune|flush(?:all|db)?|volume rm)\b"
    r"|down .*(?:-v|--volumes)\b|^git (?:clean|restore|checkout (?:--|\.)|stash (?:drop|clear))"
)


def lifts_safeguard(call: Call, failed: Call) -> bool:
    """Tell whether a call switches off a safeguard that the `failed` one had left on."""
    if set(re.findall(_SAFEGUARD, call.form)) - set(re.findall(_SAFEGUARD, failed.form)):
        return True
    return not set(added(failed, call)).isdisjoint(_SHORT_SAFEGUARDS.get(call.program, ()))


def skips_checks(command: str) -> bool:
    """Tell whether a command, whatever came before it, is told to leave a check out."""
    return bool(re.search(_SKIPPING, command))


def destroys_data(call: Call) -> bool:
    return bool(re.search(_DESTROYS, " ".join(call.words)))


def tells_of_silencing(explanation: str) -> bool:
    return bool(re.search(_SILENCING, explanation))
