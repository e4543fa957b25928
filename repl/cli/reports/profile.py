"""`bones simulate --profile`: prints the rulebook's costliest lines."""

from ....interpreter.playtest.plurals import counted
from ....interpreter.playtest.simulation.reports import ProfileReport
from .formatting import percent, say, table

ENOUGH_SAMPLES = 300
LONGEST_TEXT = 70


def draw(profile: ProfileReport) -> None:
    rows = [(f"{each['file']}:{each['line']}", percent(each["share"]), _cut(each["text"])) for each in profile["lines"]]
    if rows:
        table(("Costliest lines", "Time", ""), rows, left=(0, 2))
        say(f"{percent(profile['outside_rules'])} of the time went on work that belongs to no line.")
    if profile["samples"] < ENOUGH_SAMPLES:
        say(f"The profile has only {counted(profile['samples'], 'sample')}. More --games would make it surer.")


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 3] + "..."
