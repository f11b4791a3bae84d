from recall_memory.briefing.paths import files_in_hand
from support.turns import edit, event, passed, texts, turn


def test_changed_files_come_before_read_ones_and_scratch_files_last():
    turns = [
        turn("a", edit("old.py"), event("read", "guide.md"), event("read", "new.py")),
        turn("b", edit("new.py"), edit("/tmp/try.py")),
    ]
    assert texts(files_in_hand(turns)) == ["new.py", "old.py", "/tmp/try.py", "guide.md"]


def test_a_deleted_file_is_gone_unless_it_was_written_again():
    turns = [
        turn("a", edit("scratch/a.py"), edit("b.py"), edit("c.py")),
        turn("b", passed("rm -rf scratch/ && git mv b.py d.py; rm c.py"), edit("c.py")),
    ]
    assert texts(files_in_hand(turns)) == ["c.py"]


def test_a_quoted_rm_deletes_nothing():
    search = passed('grep "x; rm cart.py now" notes.txt')
    assert texts(files_in_hand([turn("a", edit("cart.py"), search)])) == ["cart.py"]
