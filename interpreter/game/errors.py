"""What the public API raises when it is asked for something that cannot be done."""


class IllegalChoice(ValueError):
    """The choice is not among those offered. The game is as it was."""


class SetupError(ValueError):
    """A number of players, an option or a name does not fit the rules."""


class SaveError(Exception):
    """A save cannot be read or written."""


class SecretError(Exception):
    """The answer would give away something that the seat may not know."""
