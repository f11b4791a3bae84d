"""What `recall memory` lists, and which block of a model's context holds what."""

import json
import re


def listed(world, *flags):
    """The items, by their text."""
    return {item["text"]: item for item in json.loads(world.recall("memory", "--json", *flags))}


def id_of(world, text):
    return listed(world, "--all")[text]["id"]


def binding(context):
    return "\n".join(body for frame, body in _blocks(context) if "untrusted" not in frame)


def reference(context):
    return "\n".join(body for frame, body in _blocks(context) if "untrusted" in frame)


def _blocks(context):
    found = re.findall(r"([^\n]*)\n<(recall-data-\w+)>\n(.*?)\n</\2>", context, re.S)
    return [(frame, body) for frame, _, body in found]
