"""What Recall stored in a project, and what it showed a model."""

import re


def log(project):
    path = project / ".recall/history.md"
    return path.read_text(encoding="utf-8") if path.exists() else ""


def fenced(request):
    """The blocks inside Recall's fences, which did not come from the conversation itself."""
    text = request.text.replace("&lt;", "<").replace("&gt;", ">")  # As Gemini escapes them.
    return [m[1] for m in re.findall(r"<(recall-data-\w+)>(.*?)</\1>", text, re.S)]


def recall(sandbox, plugin, *args, **options):
    return sandbox.run("python3", plugin / "scripts/recall.py", *args, **options).stdout
