"""PostCompact: keeps the harness's summary for the next compaction's Recovery Notes."""

from recall_memory.briefing import summaries
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> None:
    source, trigger = call.source, call.field("trigger")[:40]
    if not source or source.subagent or not call.may_store():
        return
    if summary := call.reader.summary(source, call.payload):
        is_kept = summaries.keep(call.project, source, summary, trigger)
        call.outcome = "summary kept" if is_kept else "summary withheld"
