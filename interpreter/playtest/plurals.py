"""Phrases that the reports of simulations and of tests share."""


def counted(count: int, noun: str) -> str:
    """Such as "1 game" or "2,000 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
