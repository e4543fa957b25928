"""Finds the choice that a scenario makes next, so that a session can play it as it would a bot's."""

from ..game.choices import Choice
from ..game.game import Game
from ..game.scenarios import follow_cue


class _ChoiceCatcher(Game):
    """A game that notes which choice is made in it, and does not carry it out."""

    place = 0

    def choose(self, choice: Choice | str) -> None:
        assert isinstance(choice, Choice)
        self.place = choice.index


def cued(game: Game) -> int:
    """The index of the choice that the scenario makes next. Raises `RuleError` if it has none to make."""
    catcher = _ChoiceCatcher(game.rules, game.start, game.state, game.past)
    follow_cue(catcher)
    return catcher.place
