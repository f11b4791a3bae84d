"""Rewinds, rollbacks and forks, at every place in a session and in every format."""

import json

import pytest

from support.rollout import Rollout
from support.searching import log, run, search

PLACES = [0, 1, 2]
PROMPTS = ["Add apples.", "Add berries.", "Add cherries."]


def standing(world):
    """The prompts in the log that are not undone, after an import that must add nothing twice."""
    run(world, "import")
    turns = world.turns()
    said = [event.text for turn in turns for event in turn.of("prompt")]
    assert len(said) == len(set(said))
    return [event.text for turn in turns if not turn.undone for event in turn.of("prompt")]


def three_turns(world, *, hooked=False):
    """Return the session, and the record that each prompt follows."""
    session, parents = world.session(start="2026-03-01T09:00:00Z"), []
    for prompt in PROMPTS:
        parents.append(session.last_id)
        session.turn(prompt)
        if hooked:
            log(session)
    return session, parents


def forked(world, session, prompt):
    """Copy a session up to that prompt, as Claude Code does."""
    fork = world.session(start="2026-03-01T10:00:00Z")
    for line in session.path.read_text().splitlines():
        if prompt in line:
            break
        fork.raw(line.replace(session.session, fork.session).encode() + b"\n")
        fork.last_id = json.loads(line)["uuid"]
    return fork


def command(name, arguments):
    return f"<command-name>/{name}</command-name><command-args>{arguments}</command-args>"


@pytest.mark.parametrize("hooked", [False, True])
@pytest.mark.parametrize("place", PLACES)
def test_a_rewind_undoes_that_prompt_and_all_after_it(world, place, hooked):
    session, parents = three_turns(world, hooked=hooked)
    session.last_id = parents[place]
    log(session.turn("Add dates."))
    assert standing(world) == [*PROMPTS[:place], "Add dates."]
    assert search(world, "cherries")


@pytest.mark.parametrize("place", PLACES)
def test_a_rewind_can_go_on_with_a_command_or_a_goal(world, place):
    session, parents = three_turns(world)
    session.last_id = parents[place]
    session.turn(command("review", "dates"))
    session.last_id = parents[place]
    session.prompt(command("goal", "Figs pass"))
    session.user("<local-command-stdout>Goal set: Figs pass</local-command-stdout>").reply("Done.")
    assert standing(world) == [*PROMPTS[:place], "/goal Figs pass"]


@pytest.mark.parametrize("place", PLACES)
def test_a_rewind_takes_queued_words_notifications_and_compactions_with_it(world, place):
    session, parents = three_turns(world)
    session.queue("Add figs.").turn("<task-notification>Built.</task-notification>")
    session.record("system", subtype="compact_boundary", parentUuid=None)
    session.user("So far, fruit.", isCompactSummary=True).turn("Add grapes.")
    session.last_id = parents[place]
    session.turn("Add dates.")
    assert standing(world) == [*PROMPTS[:place], "Add dates."]
    assert len([turn for turn in world.turns() if not turn.undone]) == place + 1


@pytest.mark.parametrize("place", PLACES)
def test_a_fork_repeats_nothing_and_undoes_nothing(world, place):
    session, _ = three_turns(world, hooked=True)
    log(forked(world, session, PROMPTS[place]).turn("Add dates."))
    assert standing(world) == [*PROMPTS, "Add dates."]


def test_a_fork_repeats_no_message_that_only_the_queue_records(world):
    session = world.session(start="2026-03-01T09:00:00Z").prompt("Add apples.")
    for fields in ({"operation": "enqueue", "content": "Add figs."}, {"operation": "remove"}):
        record = {"type": "queue-operation", "sessionId": session.session, **fields}
        session.raw(json.dumps({**record, "timestamp": session._time()}).encode() + b"\n")
    session.reply("Done.").turn("Add berries.")
    fork = forked(world, session, "queue-operation")
    fork.path.write_text(session.path.read_text().replace(session.session, fork.session))
    assert standing(world) == ["Add apples.", "Add figs.", "Add berries."]


def old_rollout(world, **meta):
    rollout = Rollout(world, cwd=str(world.root), **meta)
    for prompt in PROMPTS:
        rollout.turn(prompt).event("agent_message", message="Done.")
    return rollout


def old_fork(world, parent, kept):
    """Copy its first turns under new times, as the older Codex does."""
    fork = Rollout(world, cwd=str(world.root), forked_from_id=parent.id)
    fork.seconds += 100
    for line in parent.path.read_text().splitlines()[: 1 + 3 * kept]:
        record = json.loads(line)
        fork.write(record["type"], record["payload"])
    return fork


@pytest.mark.parametrize("place", PLACES)
def test_a_rollback_undoes_the_last_turns_that_still_stand(world, place):
    rollout = old_rollout(world)
    run(world, "import")
    rollout.event("thread_rolled_back", num_turns=1).turn("Add figs.")
    rollout.event("thread_rolled_back", num_turns=3 - place).turn("Add dates.")
    assert standing(world) == [*PROMPTS[:place], "Add dates."]


def test_a_rollback_takes_the_turns_that_had_no_prompt_with_it(world):
    rollout = old_rollout(world).event("thread_goal_updated", goal={"objective": "Figs pass"})
    rollout.event("task_started", turn_id="goal").event("agent_message", message="They do.")
    rollout.event("thread_rolled_back", num_turns=1)
    assert standing(world) == PROMPTS[:2]


@pytest.mark.parametrize("kept", [0, 1, 2, 3])
def test_an_old_fork_and_its_own_fork_repeat_nothing(world, kept):
    fork = old_fork(world, old_rollout(world), kept)
    fork.turn("Add dates.").event("agent_message", message="Done.")
    second = old_fork(world, fork, kept + 2)
    second.turn("Add figs.")
    assert standing(world) == [*PROMPTS, "Add dates.", "Add figs."]


def test_a_rollback_in_an_old_fork_leaves_its_parent_alone(world):
    fork = old_fork(world, old_rollout(world), 3).turn("Add figs.")
    fork.event("thread_rolled_back", num_turns=2).turn("Add dates.")
    assert standing(world) == [*PROMPTS, "Add dates."]


def test_an_old_fork_may_ask_what_its_parent_asked(world):
    old_fork(world, old_rollout(world), 1).turn(PROMPTS[1])
    run(world, "import")
    assert world.said().count(PROMPTS[1]) == 2


def opencode_session(world, prompts, *, name="ses_1", created=1.8e12, **info):
    messages = [
        {
            "info": {"id": f"{name}-{prompt}", "role": "user", "time": {"created": 1.8e12 + at}},
            "parts": [{"type": "text", "text": prompt}],
        }
        for at, prompt in enumerate(prompts, 1)
    ]
    info = {"id": name, "directory": str(world.root), "time": {"created": created}, **info}
    path = world.home / f"{name}.json"
    path.write_text(json.dumps({"info": info, "messages": messages}))
    assert run(world, "save", "--transcript", path)[0] == 0


@pytest.mark.parametrize("place", PLACES)
def test_an_undo_in_opencode_holds_before_and_after_the_next_prompt(world, place):
    opencode_session(world, PROMPTS)
    opencode_session(world, PROMPTS, revert={"messageID": f"ses_1-{PROMPTS[place]}"})
    assert standing(world) == PROMPTS[:place]
    opencode_session(world, [*PROMPTS[:place], "Add dates."])
    assert standing(world) == [*PROMPTS[:place], "Add dates."]


@pytest.mark.parametrize("place", PLACES)
def test_a_fork_in_opencode_repeats_nothing(world, place):
    opencode_session(world, PROMPTS)
    copied = PROMPTS[:place]
    opencode_session(world, [*copied, "Add dates."], name="ses_2", created=1.8e12 + place + 1)
    assert sorted(standing(world)) == [*PROMPTS, "Add dates."]
