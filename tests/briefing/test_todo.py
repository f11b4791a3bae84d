import pytest

from recall_memory.briefing import todo

LIST = """\
# TODO
- [ ] Öne
* [x] Ticked
- [X] Also ticked
1. Two
- ~~Struck~~
<!-- - [ ] Commented -->
```
- Code
```
  + [ ] Three
- [A link](x)
## DONE
- Finished
"""


def test_only_open_items_count():
    assert todo.parse(LIST) == ["Öne", "Two", "Three", "[A link](x)"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["TODO.md", "todo.md"])
def test_the_stamp_keeps_the_list_however_it_was_saved(world, codec, name):
    world.store.mkdir()
    (world.store / name).write_bytes(LIST.replace("\n", "\r\n").encode(codec))
    session = world.session().turn("Hello.")
    for _ in range(2):
        world.hook("PreCompact", session)
    text = (world.store / name).read_bytes().decode()
    assert text.startswith(LIST.replace("\n", "\r\n"))
    assert text.count("Last compaction") == 1
    assert todo.open_items(world.project) == todo.parse(LIST)


def test_the_personal_list_comes_back_and_is_never_copied(world):
    session = world.logged(("Write the importer.", "Written."))
    (world.home / ".claude/TODO.md").write_text("- [ ] Renew the passport\n")
    (world.store / "TODO.md").write_text("- [ ] Fix the dates\n")
    world.hook("PreCompact", session)
    world.hook("SessionEnd", session, reason="clear")
    for source in ("startup", "compact", "clear"):
        context, _ = world.start(session, source)
        assert "Renew the passport" in context
        assert "Fix the dates" in context
    assert b"passport" not in world.stored_bytes()


def test_setup_writes_a_template_once_and_it_makes_no_noise(world):
    world.hook("Setup", world.session())
    assert (world.store / "TODO.md").read_text() == todo.TEMPLATE
    assert world.start()[0] == ""
    (world.store / "TODO.md").write_text("- Mine\n")
    world.hook("Setup", world.session())
    assert (world.store / "TODO.md").read_text() == "- Mine\n"
