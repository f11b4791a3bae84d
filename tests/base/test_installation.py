import json
import re
import subprocess
import sys

from recall_memory import __version__
from recall_memory.base import installation
from support.world import ROOT, SCRIPTS


def test_one_version_serves_the_package_and_every_manifest():
    manifests = list(ROOT.glob(".*-plugin/*.json"))
    versions = [re.findall(r'"version": "(.*)"', path.read_text()) for path in manifests]
    assert [version for found in versions for version in found] == [__version__] * 2


def test_the_wheel_lists_every_package():
    listed = (ROOT / "pyproject.toml").read_text().partition("\npackages = [")[2].partition("]")[0]
    folders = (path.parent.relative_to(SCRIPTS) for path in SCRIPTS.rglob("__init__.py"))
    packages = {".".join(folder.parts) for folder in folders}
    assert set(re.findall(r'"(.*?)"', listed)) == {*packages, "recall_memory.plugin"}


def test_the_codex_manifest_names_what_exists():
    manifest = json.loads((ROOT / ".codex-plugin/plugin.json").read_text())
    assert (ROOT / manifest["skills"] / "save/SKILL.md").is_file()
    assert (ROOT / manifest["mcpServers"]["recall"]["args"][1]).is_file()


def test_the_package_runs_by_its_path_and_imports_nothing_from_the_project(world):
    (world.root / "json.py").write_text("raise SystemExit('loaded')")
    command = [sys.executable, "-E", "-S", installation.MAIN, "--version"]
    said = subprocess.check_output(command, cwd=world.root, env=world.env, text=True)
    assert said == f"recall {__version__}\n"
