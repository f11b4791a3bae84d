"""How much a successor needs each open thread that is no failure, and what git shows now."""

from collections import Counter
from collections.abc import Sequence

from recall_memory.base.git import GitState
from recall_memory.briefing.budget import Fact
from recall_memory.memory import thread
from recall_memory.memory.item import Item
from recall_memory.memory.state import Memory

# What a new thread is worth, and after how many turns of work that is halved.
_THREADS = {
    thread.PULL_REQUEST: (2.8, 20),
    thread.COMMIT: (2.6, 25),
    thread.EDITS: (1.9, 10),
    "": (2.2, 25),
}
_SURELY_OPEN = 1.8  # The least worth of a task, or of work that git shows to be undelivered.
# In sessions, for what git has not confirmed.
_DELIVERY_HALVED_AFTER, _REMARK_HALVED_AFTER = 7, 4


def facts(memory: Memory, threads: Sequence[Item], branch: str, is_checked: bool) -> list[Fact]:
    """Weigh and label the threads. `is_checked` says whether the checkout confirmed them.

    People push and merge by hand, so without the checkout's word only the latest are believed.
    """
    ages = {key: age for age, key in enumerate(reversed(memory.outlines))}
    found: list[Fact] = []
    newer: Counter[str] = Counter()
    for item in reversed(threads):
        if thread.is_failure(item):
            continue
        stage, fact = thread.stage(item), _labelled(item, branch)
        worth, halved_after = _THREADS[stage]
        worth /= 1 + ((memory.working_turns - item.details.get("at", 0)) / halved_after) ** 2
        if thread.is_task(item) or (stage and is_checked):
            worth = max(worth, _SURELY_OPEN) / (1 + newer[fact.label] / 6)
        else:
            worth *= item.weight / (1 + newer[stage] / 3)
            age = ages.get((item.session, item.author), len(ages))
            worth /= 1 + (age / (_DELIVERY_HALVED_AFTER if stage else _REMARK_HALVED_AFTER)) ** 4
        newer.update((stage, fact.label))
        found.append(fact._replace(worth=worth, place=-len(found), author=item.author))
    return found


def in_checkout(state: GitState) -> list[Fact]:
    *files, totals = state.diff_stat or ("",)
    found = [Fact(totals, "", 1.5, 0, "Uncommitted")]
    found += [Fact(f, "", 0.9 / (1 + n / 3), 1 + n, "Uncommitted") for n, f in enumerate(files)]
    return found + [
        Fact(commit, "", 1.2 / (1 + n / 2), 100 + n, "Recent commits")
        for n, commit in enumerate(state.commits)
    ]


def _labelled(item: Item, branch: str) -> Fact:
    stage = thread.stage(item)
    label, _, text = item.text.partition(": ")
    if not stage:
        label = f"{'To do' if thread.is_task(item) else 'Left open'} on {item.time[:10]}"
        text = item.text
    if item.branch not in ("", branch) and stage != thread.PULL_REQUEST:
        label += f" ({item.branch})"
    return Fact(text, item.ref, label=label)
