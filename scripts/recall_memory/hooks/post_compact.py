"""PostCompact: keeps the harness's summary for the next compaction's Recovery Notes."""

from recall_memory.hooks.call import HookCall
from recall_memory.recovery import summaries


def handle(call: HookCall) -> None:
    summary, trigger = call.field("compact_summary"), call.field("trigger")[:40]
    if call.source and summary and call.may_store():
        is_kept = summaries.keep(call.project, call.source, summary, trigger)
        call.outcome = "summary kept" if is_kept else "summary withheld"
