"""What is drawn on a card or a piece, at the table and in print."""

from attrs import frozen


@frozen
class Face:
    title: str
    kind: str
    kind_number: int
    """The kind's place among the rulebook's declarations, so that each kind can be given a look of its own."""
    text: str = ""
    picture: str = ""
    """The picture's file, by the name that `Pictures.read` takes, or "" if there is none."""
    colour: str = ""
    """A CSS colour, or "" to leave the colour to the kind."""
