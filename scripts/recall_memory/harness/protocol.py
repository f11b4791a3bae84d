"""What a harness offers, and the one kind of hook event and of reply that the rest sees."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Optional, Protocol

from recall_memory.base.project import Project
from recall_memory.base.turn import Turn

Json = dict[str, Any]
Cursor = Json  # Opaque to all but its reader. It is stored, so it holds no conversation text.
Unwritten = Callable[[Cursor], Optional[Turn]]  # What a hook knows and a transcript may yet lack.
REMINDED = "reminded"  # In traces, the outcome of a hook that gave a reminder.


class Source(NamedTuple):
    """One transcript. A session may have several."""

    harness: str
    session: str
    path: str  # A file, or an address that only its reader knows what to do with.
    subagent: bool = False  # Its entries have the parent's refs, and unlogged kinds or effects.


class Moment:
    """When a hook fires. The values are stored in traces, and `recall doctor` shows them."""

    SETUP = "Setup"
    COMMAND_LIST = "CommandList"
    START = "SessionStart"
    PROMPT = "UserPromptSubmit"
    TOOL_USE = "PreToolUse"
    TOOL_RESULT = "PostToolUse"  # Whether the call passed or failed.
    SUBAGENT_START = "SubagentStart"  # The reply's context goes to the subagent alone.
    STOP = "Stop"
    PRE_COMPACT = "PreCompact"
    POST_COMPACT = "PostCompact"
    END = "SessionEnd"


class ToolResult(NamedTuple):
    tool: str  # The harness's name for it.
    subject: str  # A shell's command line, or the arguments of another tool.
    output: str
    failed: Optional[bool]  # None if the harness does not say.


class HookEvent(NamedTuple):
    moment: str  # A `Moment`, or "" if there is nothing for Recall to do.
    name: str  # The harness's own name for the event.
    folder: str  # Where the session was launched.
    session: str = ""
    source: Optional[Source] = None
    unknown_transcript: str = ""  # The path of a transcript that no reader knows.
    window: str = ""  # Names the terminal or panel, which outlasts a /clear.
    cause: str = ""  # startup, reopen, resume, fork, clear or compact; or the harness's own word.
    is_fork: bool = False
    is_headless: bool = False  # Nobody is there to answer a question.
    idle_seconds: Optional[float] = None  # How long ago a resumed session last replied.
    agent: str = ""  # The id of the subagent that the event is about. `session` is its parent's.
    prompt: str = ""  # Without what the harness wrapped around it.
    result: Optional[ToolResult] = None
    command: str = ""  # One of Recall's commands that the user typed, without its prefix.
    arguments: str = ""
    tool: str = ""  # One of Recall's own tools that is about to be called.
    tool_input: Optional[Json] = None
    shell_command: str = ""
    unwritten: Optional[Unwritten] = None
    summary: str = ""  # The harness's own, after a compaction.


class Reply(NamedTuple):
    context: str = ""  # For the model.
    notice: str = ""  # For the user.
    command_output: str = ""  # It takes the place of the model's answer.
    approval: str = ""  # Why a tool call needs no permission prompt.
    tool_input: Optional[Json] = None  # It replaces the call's arguments.
    commands: Optional[Json] = None  # The description of each command that a hook answers.


class Lapse(NamedTuple):
    """What a stretch of a transcript shows the model to have lost, with no hook to say so."""

    end: int  # The offset at which to look next time.
    cause: str = ""  # That of the start which would make up for it, or "" if nothing is lost.
    summary: str = ""


class Health(NamedTuple):
    detail: str
    remedy: str = ""
    is_broken: bool = False
    set_up_at: float = 0  # When the file that turns Recall on last changed, if it is on.


class Reader(Protocol):
    def home(self) -> str:
        """Return the harness's own folder, which exists once it has been used."""

    def identify(self, path: str) -> Optional[Source]:
        """Return the source in this file, if it is in the harness's format."""

    def sources(self, folders: Optional[Sequence[str]]) -> Iterator[Source]:
        """List, cheaply, at least all that were launched in or below `folders`; with None, all."""

    def look_again(self, folders: Sequence[str]) -> None:
        """Bring `sources` up to date, however long that takes."""

    def launch_folder(self, source: Source) -> str:
        """Return where the session started, which decides its project, or "" if not yet known."""

    def version(self, source: Source) -> str:
        """Return a text that changes whenever there is more to read, or "" if it is gone."""

    def modified(self, source: Source) -> float:
        """Return when it last changed, in seconds since 1970."""

    def read(self, source: Source, cursor: Cursor) -> Iterator[tuple[Turn, Cursor]]:
        """Yield the entries after `cursor`, which is {} at first, each with the next cursor.

        Events may come again, with the same ids. An entry may have none, to move the cursor.
        Text is whole and unredacted, and none of it is Recall's own output.
        """

    def compressed(self) -> list[str]:
        """List the transcripts, of any project, that this Python cannot unpack."""

    def unknown_types(self, source: Source) -> list[str]:
        """Name the types of record that `read` does not know, if they hold much of the text."""


class Hooks(Protocol):
    def recognizes(self, payload: Json) -> bool:
        """Tell whether this harness sent the payload."""

    def parse(self, payload: Json, expected: str) -> HookEvent:
        """Turn a payload into an event. `expected` is the moment of one that names none."""

    def render(self, event: HookEvent, reply: Reply) -> str:
        """Return what the hook prints."""


class Installer(Protocol):
    HELP: str  # For its flag of `recall install`.

    def install(self, folder: str) -> list[str]:
        """Set Recall up, and return what to tell the user."""

    def uninstall(self, folder: str) -> list[str]:
        """Undo that, and return what to tell the user."""

    def health(self, project: Project) -> Optional[Health]:
        """Say whether the installation works, or return None if there is none."""


class Harness(NamedTuple):
    name: str
    reader: Reader
    hooks: Hooks
    command_prefix: str  # What a user types before `save` or `doctor` in a session.
    context_cap: int  # The UTF-16 units of a reply's context that reach the model whole.
    has_installer: bool = False  # A module `installer` in its folder, which no hook loads.
    compaction_drops_digest: bool = False
    lapse_after: Optional[Callable[[Source, int], Lapse]] = None  # If no hook follows compaction.
    opens_with_prompt: bool = False  # A start's context has to wait for the next prompt.
    starts_after_prompt: bool = False  # At its start, the first prompt is already on record.
    announces_end: bool = True
    resume_command: str = ""  # Followed by a session's id, it takes that session up again.
    session_variable: str = ""  # In the environment of a command or a server that it starts.
    marker_variable: str = ""  # Set there, by a harness that does not say which session it is.
    folder_variable: str = ""  # Set there too: the folder in which it was launched.
