"""Writes findings as text, for both the command line and pytest."""

from collections.abc import Iterator, Sequence

from ..plurals import counted
from ..quoting import shell_word
from .failures import Finding

_FIRST_LINES, _LAST_LINES = 6, 24


def finding_text(finding: Finding) -> str:
    return "\n".join(filter(None, [finding.fault.text, game_text(finding)]))


def game_text(finding: Finding) -> str:
    if finding.setup is None:
        return ""
    parts = [counted(finding.setup.players, "player"), options_text(finding), counted(finding.decisions or 0, "choice")]
    heading = ", ".join(filter(None, parts))
    lines = [f"The game ({heading}){':' if finding.story else ''}", *_shortened(finding.story)]
    if finding.fault.deal is not None:
        lines += [f"The other game, which differs only in what Player {finding.fault.deal[0] + 1} has not seen:"]
    return "\n".join([*lines, *_shortened(finding.other_story)])


def options_text(finding: Finding) -> str:
    """The options that the search changed for its game."""
    options = finding.setup.options if finding.setup else {}
    return ", ".join(f"{name}={_written(value)}" for name, value in options.items())


def _shortened(story: Sequence[str]) -> list[str]:
    lines = list(story)
    if (left_out := len(lines) - _FIRST_LINES - _LAST_LINES) > 1:
        lines[_FIRST_LINES:-_LAST_LINES] = [f"… {left_out:,} more lines …"]
    return [f"  {line}" for line in lines]


def opening_lines(finding: Finding) -> Iterator[str]:
    """Tells the reader how to open the saved game and see the fault."""
    if finding.save:
        yield f"Open it with: bones play --load {shell_word(finding.save)}"
    if finding.next_step and (finding.save or not finding.decisions or finding.bot):
        yield finding.next_step
    if finding.other_save:
        yield f"Open the other game with: bones play --load {shell_word(finding.other_save)}"


def _written(value: object) -> str:
    if isinstance(value, list):
        return f'"{", ".join(value)}"'
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
