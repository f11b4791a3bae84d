from recall_memory.briefing.budget import ESSENTIAL, Fact, Section, fit, listing


def test_lists_take_turns():
    sections = [listing(name, (Fact(f"{name}{n}") for n in range(9))) for name in "ab"]
    assert fit(sections, 33) == "## a\n- a0\n- a1\n\n## b\n- b0\n- b1"


def test_a_fact_that_does_not_fit_leaves_room_for_a_slighter_one():
    facts = [Fact("long " * 20, worth=2), Fact("short one", "r1")]
    assert fit([Section("Done", facts)], 40) == "## Done\n- short one [r1]"


def test_of_essential_facts_the_longest_is_shortened_and_keeps_both_ends():
    short, long = "Keep\nthis whole.", f"Start {'middle ' * 200}end."
    facts = [Fact(long, "r1", ESSENTIAL), Fact(short, "r2", ESSENTIAL, 1)]
    text = fit([Section("Request", facts, verbatim=True)], 400)
    assert 330 < len(text) <= 400
    assert text.startswith("## Request\n- Start middle")
    assert text.endswith(f"end. [r1]\n- {short} [r2]")
