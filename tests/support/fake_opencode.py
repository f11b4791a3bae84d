"""A stand-in for the `opencode` command that serves exports, and notes how it was called."""

import json
import os
import sys
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
_PROGRAM = """\
#!{python}
import json, pathlib, sys
here = pathlib.Path(__file__).parent
version = (here / "version").read_text()
if sys.argv[1] == "--version":
    sys.exit(print(version))
with open(here / "calls", "a") as calls:
    print(*sys.argv[1:], file=calls)
if (here / "broken").exists() or sys.argv[-1] != ("--pure" if version < "2" else "--standalone"):
    sys.exit(1)
if "export" in sys.argv:
    print((here / (sys.argv[-2] + ".json")).read_text())
else:
    infos = [json.loads(path.read_text())["info"] for path in here.glob("*.json")]
    print(json.dumps([{{**info, **info["time"]}} for info in infos if "parentID" not in info]))
"""


def recorded(name, folder):
    """A recording's text, as if it had been made in `folder`."""
    text = (FIXTURES / name).read_text(encoding="utf-8")
    return text.replace("/home/dev/project", json.dumps(str(folder))[1:-1])


class FakeOpenCode:
    def __init__(self, world, monkeypatch, folder=None, version="1.19.5"):
        self.folder = folder or world.home / "bin"
        self.folder.mkdir()
        (self.folder / "version").write_text(version)
        (self.folder / "opencode").write_text(_PROGRAM.format(python=sys.executable))
        (self.folder / "opencode").chmod(0o755)
        world.env["PATH"] = f"{self.folder}{os.pathsep}{os.defpath}"
        monkeypatch.setenv("PATH", world.env["PATH"])

    def serve(self, export):
        (self.folder / f"{export['info']['id']}.json").write_text(json.dumps(export))

    @property
    def calls(self):
        path = self.folder / "calls"
        return path.read_text().splitlines() if path.exists() else []
