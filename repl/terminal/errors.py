"""What interrupts the prompt's loop."""


class Quit(Exception):
    """The player leaves, or the input has ended."""
