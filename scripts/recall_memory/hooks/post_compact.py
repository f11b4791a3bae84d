"""PostCompact: keeps the harness's summary for the next compaction's Recovery Notes."""

from recall_memory.briefing import summaries
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> None:
    source, summary = call.source, call.event.summary
    if summary and source and not source.subagent and call.may_store():
        is_kept = summaries.keep(call.project, source, summary, call.event.cause)
        call.outcome = "summary kept" if is_kept else "summary withheld"
