"""Writes a count with its noun, for reports."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 game" or "2,000 games". Give the `plural` if it does not just add an s."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
