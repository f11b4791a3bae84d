"""Under any mix of events, what was hidden stays hidden and no turn is lost in silence."""

import itertools
import os
import shutil
import tempfile
import time
from pathlib import Path
from unittest import mock

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from support.memory import listed
from support.quick import QuickWorld, disk_full_after

PICK = st.integers(0, 20)
WRITES = st.sampled_from([1000, 1000, 1000, 0, 1, 2, 3, 5])


class Promises(RuleBasedStateMachine):
    """Each turn has a word of its own, in its prompt, a tool's output and its reply."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        home = Path(self.folder.name).resolve()
        self.environment = mock.patch.dict(os.environ, HOME=str(home), USERPROFILE=str(home))
        self.environment.start()
        self.world = QuickWorld(home)
        self.world.init_git()
        self.numbers = itertools.count(100)
        self.session = self.world.session()
        self.visible = {}  # The transcript of each word.
        self.hidden = set()
        self.lost = set()  # Visible words that the user was told are gone.
        self.is_paused = False

    def teardown(self):
        self.environment.stop()
        self.folder.cleanup()

    def word(self):
        return f"w{next(self.numbers)}xq"

    @rule(is_new=st.booleans(), has_span=st.booleans(), clock_is_back=st.booleans(), writes=WRITES)
    def turn(self, is_new, has_span, clock_is_back, writes):
        if is_new or not self.session.path.exists():
            self.session = self.world.session()
        session, word, span = self.session, self.word(), self.word()
        self.world.hook("UserPromptSubmit", session)
        session.seconds = time.time() - 90 if clock_is_back and self.is_paused else None
        private = f" <private>{span}</private>" if has_span else ""
        session.prompt(f"Always use {word}.{private}").run("ls", word).reply(f"Used {word}.")
        self.hidden.add(span)
        if self.is_paused:
            self.hidden.add(word)
        else:
            self.visible[word] = session.path
        with disk_full_after(writes):
            self.world.hook("Stop", session)

    @rule()
    def pause_or_unpause(self):
        time.sleep(0.02)  # A file's time is coarser than the clock.
        self.world.recall("unpause" if self.is_paused else "pause")
        self.is_paused = not self.is_paused
        time.sleep(0.002)

    @precondition(lambda self: self.visible)
    @rule(pick=PICK, writes=WRITES)
    def forget(self, pick, writes):
        word = list(self.visible)[pick % len(self.visible)]
        with disk_full_after(writes):
            said = self.world.recall("forget", "--match", word, "--yes", status=None)
        if "Erased" in said or "Not all is erased" in said or "Nothing matches" in said:
            del self.visible[word]
            self.hidden.add(word)

    @rule()
    def say_no_to_logging(self):
        self.world.recall("pause", "--session", self.session.session)
        for word in [word for word, path in self.visible.items() if path == self.session.path]:
            del self.visible[word]
            self.hidden.add(word)
        self.session = self.world.session()

    @rule(pick=PICK, flags=st.sampled_from(["", "--personal"]))
    def keep_a_rule(self, pick, flags):
        if rules := list(listed(self.world, "--kind=rule").values()):
            self.world.recall("memory", "keep", rules[pick % len(rules)]["id"], *flags.split())

    @rule(command=st.sampled_from(["share --author=T", "save", "view --no-open"]))
    def copy(self, command):
        self.world.recall(*command.split(), status=None)

    @precondition(lambda self: self.session.path.exists())
    @rule()
    def compact(self):
        self.world.hook("PreCompact", self.session)
        retold = self.session.path.read_text()
        self.world.hook("PostCompact", self.session, compact_summary=retold.replace("<", " "))

    @precondition(lambda self: not self.is_paused)
    @rule()
    def import_(self):
        self.world.recall("import")
        self.lost = {word for word in self.lost if not self.visible.get(word, Path("-")).exists()}

    @rule()
    def rename(self):
        self.world.move(f"moved {next(self.numbers)}")
        self.session = self.world.session()

    @rule()
    def git_clean(self):
        self.world.clean()

    @rule(folder=st.sampled_from([".recall", ".memory"]))
    def change_output_dir(self, folder):
        self.world.configure(output_dir=folder)
        self.world.store = self.world.root / folder

    @rule()
    def delete_the_log(self):
        (self.world.store / "history.md").unlink(missing_ok=True)

    @precondition(lambda self: self.visible)
    @rule(pick=PICK)
    def expire(self, pick):
        self.visible[list(self.visible)[pick % len(self.visible)]].unlink(missing_ok=True)

    @rule()
    def delete_local(self):
        shutil.rmtree(self.world.store / ".local", ignore_errors=True)

    def logged(self):
        return " ".join(self.world.said())

    @invariant()
    def hidden_stays_hidden_and_losses_are_told(self):
        context, notice = self.world.start()
        answers = [context, self.world.recall("log", status=None)]
        answers.append(self.world.recall("search", "--regex", r"w\d+xq", "--limit=50"))
        found = self.world.kept_anywhere().decode("latin-1") + " ".join(answers)
        assert [word for word in self.hidden if word in found] == []
        logged = self.logged()
        missing = {word for word in self.visible if word not in logged}
        if "has lost" in notice:
            self.lost |= missing
        assert missing <= self.lost


TestPromises = Promises.TestCase
TestPromises.settings = settings(max_examples=8, stateful_step_count=14, phases=[Phase.generate])
