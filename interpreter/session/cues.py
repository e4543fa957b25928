"""A scenario's answers, played like a bot's."""

from ..game.choices import Choice
from ..game.game import Game
from ..game.scenarios import follow_cue


class _Listener(Game):
    """Notes the choice rather than make it."""

    place = 0

    def choose(self, choice: Choice | str) -> None:
        assert isinstance(choice, Choice)
        self.place = choice.index


def cued(game: Game) -> int:
    listener = _Listener(game.rules, game.start, game.state, game.past)
    follow_cue(listener)
    return listener.place
