"""Recall as it is handed over: a wheel, a git URL for pip, and a marketplace in git."""

import json
import shutil
import sys
import threading
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from subprocess import check_output

import pytest

from e2e.rig import call
from e2e.rig.memory import fenced, log
from recall_memory import __version__


@pytest.fixture
def repository(sandbox, plugin):
    commit(sandbox, plugin)
    return plugin


def commit(sandbox, folder):
    for command in ("init --initial-branch=main", "add --all", "commit --message=Release"):
        sandbox.run("git", *command.split(), cwd=folder)


def pip_install(sandbox, source, how):
    """Into a new environment. There is no network, so the tests' own setuptools builds it."""
    environment = sandbox.home / "my env"
    sandbox.run("python3", "-m", "venv", "--without-pip", environment)
    python = environment / "bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-index"]
    if how == "wheel":  # Built from the source distribution, which is thereby checked too.
        dist = sandbox.home / "dist"
        sandbox.run(sys.executable, "-m", "build", "--no-isolation", "--outdir", dist, source)
        (wheel,) = dist.glob("*.whl")
        modules = {path.relative_to(source / "scripts") for path in source.glob("scripts/*/**/*")}
        shipped = set(map(Path, zipfile.ZipFile(wheel).namelist()))
        assert {path for path in modules if (source / "scripts" / path).is_file()} <= shipped
        sandbox.run(*pip, wheel)
    else:
        import setuptools

        tools = f"PYTHONPATH={Path(setuptools.__file__).parents[1]}"
        sandbox.run("env", tools, *pip, "--no-build-isolation", f"git+{source.as_uri()}")
    (packages,) = environment.glob("lib/*/site-packages")
    names = {path.name for path in packages.iterdir()}
    assert names == {"recall_memory", f"recall_memory-{__version__}.dist-info"}
    shutil.rmtree(source)
    return environment / "bin/recall", packages / "recall_memory"


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_pip_gives_a_working_recall(sandbox, repository, project, how):
    program, package = pip_install(sandbox, repository, how)

    def recall(*args, **options):
        return sandbox.run(program, *args, **options).stdout

    assert recall("--version") == f"recall {__version__}\n"
    assert "## " in recall("demo")
    assert "Saved" in recall("save", "--transcript", package / "sample/session.jsonl")
    word = max(recall("log").split(), key=lambda word: len(word) * word.isalpha())
    assert json.loads(recall("search", word, "--json"))
    params = {"name": "recall", "arguments": {"query": word}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    assert word in recall("mcp", stdin=json.dumps(request) + "\n")
    recall("view", "--no-open")
    (page,) = (project / ".recall").rglob("*.html")
    assert word in page.read_text(encoding="utf-8")
    recall("install", "--opencode")
    assert str(package) in (project / ".opencode/plugins/recall.ts").read_text(encoding="utf-8")
    assert "codex plugin add recall@recall" in recall("install", "--codex")


def test_a_wheel_serves_the_other_agents(sandbox, repository, opencode, codex, copilot, gemini):
    program, _ = pip_install(sandbox, repository, "wheel")
    sandbox.run(program, "install", "--opencode", "--codex", "--copilot", "--gemini")
    codex.trust_hooks()
    codex.run("Write the wombat importer for the feed.")
    opencode.model.script(call("recall_recall", query="wombat"))
    opencode.run("Write the quokka exporter for the feed.")
    assert ["wombat" in block for block in fenced(opencode.model.turns[-1])] == [True, True]
    codex.model.script(call("recall", namespace="mcp__recall", query="quokka"))
    codex.run("Where were we?")
    assert ["quokka" in block for block in fenced(codex.model.turns[-1])] == [True, True]
    for agent, tool in ((copilot, "recall-recall"), (gemini, "mcp_recall_recall")):
        agent.model.script(call(tool, query="quokka"))
        agent.run("Where were we?")
        assert ["quokka" in block for block in fenced(agent.model.turns[-1])] == [True, True]


class GitOverHttp(BaseHTTPRequestHandler):
    """Git's smart protocol, since a marketplace is cloned shallowly."""

    def __init__(self, folder, env, *args):
        self.folder, self.env = folder, env
        super().__init__(*args)

    def do_GET(self):
        refs = self.upload_pack("--advertise-refs")
        self.answer("advertisement", b"001e# service=git-upload-pack\n0000" + refs)

    def do_POST(self):
        wanted = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer("result", self.upload_pack(wanted=wanted))

    def upload_pack(self, *flags, wanted=b""):
        command = ["git", "upload-pack", "--stateless-rpc", *flags, self.folder]
        protocol = {"GIT_PROTOCOL": self.headers.get("Git-Protocol", "")}
        return check_output(command, input=wanted, env={**self.env, **protocol})

    def answer(self, kind, body):
        self.send_response(200)
        self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        """Keep test output quiet."""


@pytest.fixture
def git_url(sandbox, repository):
    handler = partial(GitOverHttp, repository, sandbox.env)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/recall.git"
        server.shutdown()


def test_claude_runs_its_cached_copy_and_an_update(claude, sandbox, repository, git_url, project):
    claude.install(git_url)
    claude.run("Write the wombat importer for the feed.")
    assert "wombat" in log(project)

    for name in (".claude-plugin/plugin.json", "scripts/recall_memory/__init__.py"):
        text = (repository / name).read_text(encoding="utf-8")
        (repository / name).write_text(text.replace(__version__, "99.0.0"), encoding="utf-8")
    commit(sandbox, repository)
    claude.cli("plugin", "marketplace", "update", "recall")
    claude.cli("plugin", "update", "recall@recall")
    shutil.rmtree(repository)
    shutil.rmtree(sandbox.home / ".claude/plugins/cache/recall/recall" / __version__)

    claude.model.script(call("mcp__plugin_recall_recall__recall", query="wombat"))
    with claude.open() as window:
        window.send("Where were we?")
        assert "Recall 99.0.0" in str(window.send("/recall:doctor").events)
    assert ["wombat" in block for block in fenced(claude.model.turns[-1])] == [True, True]
    assert log(project).count("Write the wombat importer") == 1
