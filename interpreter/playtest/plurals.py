"""Writes a count with its noun, for reports."""


def counted(count: int, noun: str) -> str:
    """Such as "1 game" or "2,000 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
