"""Finds a bot by its name, and defines the random bot, strategy bots and the wrapper for a user's own bot.

A bot draws from a random generator of its own, so its thinking never changes the game's rolls and draws.
"""

from collections.abc import Callable
from inspect import signature
from random import Random

from ....grammar.diagnostics import did_you_mean
from ...game.bot_names import split_outside_brackets
from ...game.choices import Choice
from ...game.errors import IllegalChoice, SetupError
from ...game.game import Game
from ...game.rules import Rules
from ...runtime.bulk.bots import scores, seeing_scores
from ...runtime.loop import attempt
from ...runtime.model import Strategy
from ...runtime.secrets import Unseen
from .arguments import strategy_named
from .guess import Guess
from .search import SearchBot

Bot = Callable[[Game, Random], int]
"""Gives the index of a choice. It is given the real game, and must read only what its seat can see."""

OwnBot = Callable[[Game, Random], Choice | str]
"""A user's bot, which gives a choice or its label. It is given a copy of the game, and may change it."""


def bot_named(rules: Rules, name: str) -> Bot:
    first, *rest = split_outside_brackets(name, ":")
    if not rest and (strategy := strategy_named(rules, name)):
        return strategy_bot(strategy)
    if name == "random":
        return random_bot
    if first == "search":
        return search_bot(rules, name)
    strategies = rules.engine.program.strategies
    listed = ", ".join(["random", "search", *(each.heading for each in strategies.values())])
    word = name.partition("(")[0].strip()
    known = [each for each in ("random", "search", *strategies) if each != word]
    hint = did_you_mean(word, known) or f"The bots are: {listed}."
    raise SetupError(f"there is no bot {name!r}. {hint}")


def search_bot(rules: Rules, name: str) -> SearchBot:
    """Parses `search[:BUDGET[:DEPTH]][:STRATEGY][:METRIC]`. The strategy guides playouts and the metric grades them."""
    compiled, parts = rules.compiled, split_outside_brackets(name, ":")[1:]
    styles = [*compiled.strategies, "random"]
    numbers = [int(part) for part in parts if part.isdecimal() and len(part) < 10]
    named = [found for part in parts if (found := strategy_named(rules, part)) or part == "random"]
    metrics = [compiled.metrics[part] for part in parts if part in compiled.metrics and part not in styles]
    if len([*numbers[:2], *named[:1], *metrics[:1]]) < len(parts) or numbers[:1] == [0]:
        known, words = [*styles, *compiled.metrics], (part.partition("(")[0] for part in parts)
        hints = [did_you_mean(word, known) for word in words if word not in known]
        form = "Write search[:BUDGET[:DEPTH]][:STRATEGY][:METRIC], as in search:500."
        raise SetupError(" ".join(filter(None, [f"there is no bot {name!r}.", *hints, form])))
    guides = [*named, *(compiled.strategies[each] for each in rules.strategies), None]
    return SearchBot(rules, guides[0], metrics[0] if metrics else None, *numbers)


def own_bot(bot: OwnBot) -> Bot:
    """Wraps a user's bot so that it cannot cheat. It sees a copy in which all that is hidden has been dealt afresh."""
    try:
        signature(bot).bind(None, None)
    except (TypeError, ValueError):
        raise SetupError(f"a bot is a name, or a function of a game and a Random, not {bot!r}") from None

    def decide(game: Game, random: Random) -> int:
        choice = bot(Guess(game, random.getrandbits(62)), random)
        labels = game.choices.labels
        if not isinstance(choice, Choice | str) or str(choice) not in labels:
            raise IllegalChoice(f"the bot chose {choice!r}, which is not among {labels[:20]}")
        return labels.index(str(choice))

    return decide


def random_bot(game: Game, random: Random) -> int:
    return int(random.random() * len(game.state.moves))


def strategy_bot(strategy: Strategy) -> Bot:
    def decide(game: Game, random: Random) -> int:
        if len(game.state.moves) == 1:
            return 0
        scores = score_choices(game, strategy, random)
        best = max(scores)
        places = [place for place, score in enumerate(scores) if score == best]
        return places[int(random.random() * len(places))]

    return decide


def score_choices(game: Game, strategy: Strategy, random: Random) -> list[int]:
    """A strategy's score for each choice. If it reads something hidden, it is run on a fresh deal instead."""
    state = game.state
    state.viewer = state.seat
    try:
        return attempt(state, scores, strategy, True)
    except Unseen:
        return seeing_scores(game.resample(state.seat, random.getrandbits(62)).state, strategy)
