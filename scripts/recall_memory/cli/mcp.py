"""`recall mcp`."""

import os
import sys
from argparse import Namespace

from recall_memory import harness
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.mcp.server import serve
from recall_memory.mcp.tools import Tools


def add_arguments(parser: Parser) -> None:
    pass


def run(args: Namespace, out: Console) -> int:
    folder = args.cwd if args.cwd != "." else harness.launch_folder() or "."
    tools = Tools(os.path.abspath(folder), harness.running_session())
    serve(sys.stdin.buffer, sys.stdout.buffer, tools)
    return 0
