import io

import pytest

from recall_memory.base import files

TEXT = "- Café “open” – 5 €\n- Two\n"
WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "cp1252", *WIDE])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, codec, line_end):
    (tmp_path / "notes.md").write_bytes(TEXT.replace("\n", line_end).encode(codec))
    assert files.read_text(str(tmp_path / "notes.md"), 1000) == TEXT


def test_a_line_added_in_another_encoding_spoils_neither():
    assert files.decode("設定\n".encode() + "café".encode("cp1252")) == "設定\ncafé"


@pytest.mark.parametrize("data", [TEXT.replace("\n", "\r").encode(), *map(TEXT.encode, WIDE)])
def test_a_stream_is_converted_to_utf8(data):
    assert files.as_utf8(io.BytesIO(data)).read() == TEXT.encode()


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", bytes(512)], ids=["plain", "bom", "zeros"])
def test_a_utf8_stream_keeps_its_offsets(start):
    file = io.BytesIO(start + TEXT.encode())
    assert files.as_utf8(file) is file
