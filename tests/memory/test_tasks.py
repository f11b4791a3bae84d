from recall_memory.briefing import remembered
from recall_memory.memory.fold import folded
from support.turns import event, texts, turn


def open_tasks(turns):
    return remembered.open_tasks(folded(turns), "one")


def finished_tasks(turns):
    return remembered.finished_tasks(folded(turns), "one")


def task(text, status="pending"):
    return event("task", text, status=status)


def test_tasks_are_followed_by_number():
    turns = [
        turn("a", task("#1 Parse"), task("#2 Print"), task("#3 Polish")),
        turn("b", task("#1", "completed"), task("#2", "in_progress"), task("#3", "deleted")),
    ]
    assert (texts(open_tasks(turns)), texts(finished_tasks(turns))) == (["Print"], ["Parse"])


def test_a_checklist_replaces_the_one_before():
    lists = "- [ ] Parse\n- [ ] Dropped", "- [x] Parse\n- [ ] Print"
    assert texts(open_tasks([turn("a", event("tasks", text)) for text in lists])) == ["Print"]


def test_sessions_number_their_tasks_apart():
    turns = [turn("a", task("#1 Parse")), turn("b", task("#1 Other", "completed"), session="two")]
    assert texts(open_tasks(turns)) == ["Parse"]


def test_a_begun_task_lapses_once_newer_ones_are_finished():
    turns = [
        turn("a", task("#1 Parse", "in_progress"), task("#2 Print")),
        turn("b", task("#3 Ship", "completed")),
    ]
    assert texts(open_tasks(turns)) == ["Print"]
