"""Sharing a budget among lists."""


def render(sections: dict[str, list[str]], budget: int) -> str:
    """Each section's first line, then each one's second, and so on for as long as they fit."""
    kept: dict[str, list[str]] = {title: [] for title in sections}
    for depth in range(max(map(len, sections.values()), default=0)):
        for title, lines in sections.items():
            if depth < len(lines):
                cost = len(lines[depth]) + 3 + (0 if kept[title] else len(title) + 5)
                if cost <= budget:
                    kept[title].append(f"- {lines[depth]}")
                    budget -= cost
    return "\n\n".join("\n".join([f"## {title}", *lines]) for title, lines in kept.items() if lines)
