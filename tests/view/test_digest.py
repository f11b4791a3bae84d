from recall_memory.view import digest


def test_lines_cite_only_turns_that_are_on_the_page():
    text = "Latest work.\n\n## Goal\n- Ship [it] [aaaa1111]\n- Read items [0]\n\n## Empty\n"
    lines = [[{"text": "Ship [it]", "ref": "aaaa1111"}], [{"text": "Read items [0]", "ref": ""}]]
    assert digest.sections(text, {"aaaa1111"}) == [
        {"heading": "", "lines": [[{"text": "Latest work.", "ref": ""}]]},
        {"heading": "Goal", "lines": lines},
        {"heading": "Empty", "lines": []},
    ]


def test_each_part_of_a_line_cites_its_own_turn():
    [section] = digest.sections("- `make` [a1], `tox` [b2]; and more", {"a1", "b2"})
    parts = [(part["text"], part["ref"]) for part in section["lines"][0]]
    assert parts == [("`make`", "a1"), ("`tox`", "b2"), ("and more", "")]


def test_no_digest_has_no_sections():
    assert digest.sections("", set()) == []
