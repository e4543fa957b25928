"""What a session raises when it is asked for something that cannot be done."""


class Refused(Exception):
    """A command or a question cannot be carried out. Nothing has changed."""


class NoSuchChoice(Refused):
    """What was typed resembles no choice closely enough."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(f"{message} {hint}".strip())
        self.message, self.hint = message, hint
