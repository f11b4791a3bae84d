import json
import shutil
import subprocess
import sys

from support.marks import posix_only
from support.world import SCRIPTS


@posix_only
def test_a_server_whose_folder_was_replaced_asks_for_a_restart(world):
    plugin = shutil.copytree(SCRIPTS, world.home / "plugin/scripts")
    command = [sys.executable, plugin / "recall.py", "mcp"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=world.root, env=world.env, **pipes) as server:

        def ask(method, **params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        search = ask("tools/list")["tools"][0]["name"]
        shutil.rmtree(plugin)
        answer = ask("tools/call", name=search, arguments={"query": "invoice"})
    assert answer["isError"]
    assert "restart" in answer["content"][0]["text"]
