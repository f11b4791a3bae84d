"""Has a release write the store that is kept in `tests/fixtures/releases/VERSION/`.

    cd tests && RECALL_CHECKOUT=/path/to/the/release python3 -m release.make_store

The conversation is invented. Every file of the store is written by the release's own hooks and
commands, except `TODO.md`, which users write.
"""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from release import story
from release.machine import REPOSITORY, Machine


def main():
    with tempfile.TemporaryDirectory(prefix="recall-") as folder:
        machine = Machine(Path(folder, "dev"))
        version = machine.recall("--version").split()[-1]
        target = REPOSITORY / "tests/fixtures/releases" / version
        target.mkdir()  # A store that is there is never made again.
        write_store(machine, teammate=Machine(Path(folder, "teammate")))
        keep(machine, target)
    print(f"Wrote {target}. Add it with `git add --force`, since a store ignores its own files.")


def write_store(machine, teammate):
    give_a_rule_and_forget_a_turn(machine)
    pause_for_a_turn(machine)
    opt_a_session_out(machine)
    share_both_ways(machine, teammate)
    compact_a_session(machine)
    machine.recall("note", story.NOTE)
    (machine.store / "TODO.md").write_text(f"# TODO\n\n- [ ] {story.TODO}\n")
    machine.recall("save")
    machine.recall("search", "importer")
    machine.start(machine.session())


def give_a_rule_and_forget_a_turn(machine):
    session = machine.session(story.IMPORTER)
    machine.start(session)
    session.prompt(f"Write the catalogue importer. {story.RULE}.")
    session.edit("src/importer.py")
    session.run("python -m shop.importer stock.csv", f"Imported 3 rows: {story.IN_TOOL_OUTPUT}")
    session.reply("The importer reads the supplier's CSV and skips rows without a price.")
    machine.hook("Stop", session)
    session.prompt(f"Add the {story.FORGOTTEN_WORD} contract prices.")
    session.reply(f"The {story.FORGOTTEN_WORD} prices are in.")
    machine.hook("Stop", session)
    session.prompt("We'll use SQLite for the catalogue. Keep names such as «Crème brûlée» 抹茶.")
    session.edit("src/catalogue.py")
    session.reply("The catalogue is in SQLite.\n\n```sql\nSELECT name -- <!-- end -->\n```")
    machine.hook("Stop", session)
    machine.hook("SessionEnd", session, reason="other")
    machine.recall("forget", "--match", story.FORGOTTEN_WORD, "--yes")


def pause_for_a_turn(machine):
    session = machine.session(story.INVOICES)
    machine.start(session)
    session.prompt("Number the invoices by year.").edit("src/invoices.py")
    machine.hook("Stop", session.reply("Invoice numbers now restart each January."))
    machine.recall("pause")
    session.prompt(f"Draft a letter to {story.PAUSED_WORD} about the late payment.")
    machine.hook("Stop", session.reply(f"Here is the letter to {story.PAUSED_WORD}."))
    machine.recall("unpause")
    session.prompt("Print the tax on its own line.").edit("src/invoices.py")
    machine.hook("Stop", session.reply("The tax has its own line on each invoice."))
    machine.hook("SessionEnd", session, reason="other")


def opt_a_session_out(machine):
    session = machine.session(story.OPTED_OUT)
    session.prompt(f"Look up the salary of {story.OPTED_OUT_WORD}.").reply("It is in the ledger.")
    machine.hook("Stop", session)
    machine.recall("pause", "--session", session.id)


def share_both_ways(machine, teammate):
    machine.recall("share", "--session", story.INVOICES, "--author", "Dev")
    session = teammate.session(story.TEAMMATES)
    session.prompt(f"Add gift vouchers. {story.TEAMMATES_RULE}.").edit("src/vouchers.py")
    teammate.hook("Stop", session.reply("Gift vouchers can be redeemed at the checkout."))
    teammate.recall("share", "--author", "Teammate")
    shutil.copytree(teammate.store / "team", machine.store / "team", dirs_exist_ok=True)


def compact_a_session(machine):
    session = machine.session(story.COMPACTED)
    machine.start(session)
    session.prompt("Fetch the shipping rates from the courier.")
    session.think(f"A {story.IN_REASONING} would be too slow, so the courier's API it is.")
    session.edit("src/rates.py")
    machine.hook("Stop", session.reply("Shipping rates are fetched once an hour."))
    machine.hook("PreCompact", session, trigger="manual")
    session.compact(f"{story.SUMMARY}.")
    machine.start(session, "compact")
    machine.hook("PostCompact", session, trigger="manual", compact_summary=f"{story.SUMMARY}.")
    session.prompt("Round the rates to whole cents.").edit("src/rates.py")
    failure = "FAILED tests/test_rates.py::test_rounding - assert 499 == 500\n1 failed in 0.02s"
    session.run(story.FAILING_COMMAND, failure, failed=True)
    machine.hook("Stop", session.reply("The rates are rounded, but test_rounding still fails."))
    machine.hook("SessionEnd", session, reason="other")


def keep(machine, target):
    """Copy the files, and record what the release itself answers about them."""
    shutil.copytree(machine.store, target / "store")
    shutil.copytree(machine.transcripts, target / "transcripts")
    shutil.copy(machine.key, target / "key")
    checksums = {}
    for path in sorted(target.rglob("*")):
        if path.is_file():
            name = path.relative_to(target).as_posix()
            checksums[name] = hashlib.sha256(path.read_bytes()).hexdigest()
    log = machine.json("log", "--limit", 1000)
    recorded = {
        "project": str(machine.project),
        "checksums": checksums,
        "log": log,
        "sessions": machine.json("sessions"),
        "get": machine.json("get", log[0]["ref"]),
        "search": machine.json("search", story.IN_TOOL_OUTPUT),
    }
    text = json.dumps(recorded, indent=1, ensure_ascii=False)
    (target / "recorded.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
