"""What interrupts a command."""


class Refused(Exception):
    """An entry cannot be carried out. Nothing has changed."""


class Quit(Exception):
    """The player leaves, or the input has ended."""


class Abandon(Exception):
    """Gives up the step under way. `line` is the command to carry out once play is back before it."""

    def __init__(self, line: str = "") -> None:
        self.line = line
