"""What a turn was asked to do, whether that was typed, pasted or approved as a plan."""

from recall_memory.base.turn import PASTE_MARK, Kind, Turn
from recall_memory.language import prompts

_PASTE_CHARS = 6000


def of(turn: Turn) -> list[str]:
    """Return the prompts. One that says little by itself has its paste put back."""
    pasted = "".join(event.text[:_PASTE_CHARS] for event in turn.of(Kind.PASTED)[:1])
    found = prompts.of(turn)
    if found:
        return [_with_paste(prompt, pasted) for prompt in found]
    if pasted.strip():
        return [pasted]
    opens_with_a_plan = bool(turn.events) and turn.events[0].kind == Kind.PLAN
    return [prompts.outline(turn.events[0].text)] if opens_with_a_plan else []


def _with_paste(prompt: str, pasted: str) -> str:
    if not pasted or PASTE_MARK not in prompt:
        return prompt
    if prompts.has_paste(f"\n```\n{pasted}\n```"):  # Of an error, only its telling line is quoted.
        return prompt.replace(PASTE_MARK, f"\n```\n{pasted}\n```\n", 1)
    is_enough = prompts.substance(prompt.replace(PASTE_MARK, "")) > 2 * prompts.REQUEST_TERMS
    return prompt if is_enough else prompt.replace(PASTE_MARK, f"\n\n{pasted}\n\n", 1).strip()
