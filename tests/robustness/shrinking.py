"""Cuts a failing rulebook down to the lines that matter."""

import re


def smallest(text, fails):
    """Drops each line, with the block under it, that the failure can do without."""
    lines = text.strip().split("\n")
    for _ in range(2):
        start = 0
        while start < len(lines):
            margin = re.match(" *", lines[start])[0]
            end = start + 1
            while end < len(lines) and lines[end].startswith(margin + " "):
                end += 1
            if fails("\n".join(lines[:start] + lines[end:])):
                del lines[start:end]
            else:
                start += 1
    return "\n".join(lines)
