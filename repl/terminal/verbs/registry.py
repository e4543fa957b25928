"""Every command by name, with `help` and completion."""

import re
from collections.abc import Iterator

from ....interpreter.session import Refused
from ....interpreter.session.words import folded, matching
from ..drawing.layout import flow, hanging, styled
from ..terminal import Terminal
from . import debugging, editing, looking, playing
from .verb import Verb

_MOST_COMPLETIONS = 200
_CHOOSING = (
    "Choose by number, by label, or by enough of a label; Tab completes. Take a list with commas: `1, 3, 4`. "
    "A label wins over a number or a command, so `#3` is always the third choice and `:undo` always the command."
)


def show_help(terminal: Terminal, name: str) -> None:
    """The commands, or what one of them does."""
    screen, name = terminal.screen, name.removeprefix(":")
    if name:
        if name not in VERBS:
            raise Refused(f"There is no command '{name[:60]}'. `look` and `rules` tell of the game itself.")
        screen.say(VERBS[name].form, "bold")
        screen.say(f"  {VERBS[name].run.__doc__}")
        return
    screen.say(_CHOOSING)
    for title, verbs in _GROUPS.items():
        forms = (styled(verb.name, "cyan") + styled(verb.form[len(verb.name) :], "dim") for verb in verbs)
        screen.show(hanging(styled(title, "bold"), flow(forms, screen.width - 7, "  "), 7))
    screen.say("`help NAME` says what a command does.", "dim")


_GROUPS = {
    "Look": (*looking.VERBS, Verb(show_help, "help [NAME]", lambda _: VERBS)),
    "Play": playing.VERBS,
    "Debug": debugging.VERBS,
    "Edit": editing.VERBS,
}
VERBS: dict[str, Verb] = {verb.name: verb for verbs in _GROUPS.values() for verb in verbs}
ALIASES = {"?": "help", "exit": "quit", "board": "look"}


def verb_named(word: str) -> Verb | None:
    word = word.casefold()
    return VERBS.get(ALIASES.get(word, word))


def completions(terminal: Terminal, text: str) -> Iterator[tuple[str, int]]:
    """Completes a choice, or a command if no choice fits. In a list, only the last item is completed."""
    first, space, argument = text.lstrip().partition(" ")
    if not first.startswith(":"):
        labels = terminal.viewpoint.labels()
        for typed in dict.fromkeys([text.lstrip(), text.rpartition(",")[2].lstrip()]):
            starting = [label for label in labels if label.casefold().startswith(typed.casefold())]
            found = starting or [labels[place] for place in matching(typed, labels)]
            yield from ((label, len(typed)) for label in found[:_MOST_COMPLETIONS])
            if found:
                return
    if not space:
        yield from ((name, len(first.lstrip(":"))) for name in VERBS if name.startswith(first.lstrip(":")))
    elif verb := verb_named(first.removeprefix(":")):
        offers = list(dict.fromkeys(verb.offers(terminal)))
        for typed in dict.fromkeys([argument.lstrip(), re.split(r"[^\w]", argument)[-1]]):
            found = [offer for offer in offers if folded(offer).startswith(folded(typed))]
            yield from ((offer, len(typed)) for offer in found[:_MOST_COMPLETIONS])
            if found:
                return
