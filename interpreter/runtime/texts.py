"""Values as text. A text that mentions a secret remembers where, so that each seat can be given its own reading."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from . import limits
from .errors import Unseen, charge, too_long
from .routines import Code
from .secrets import owner_bit, viewers
from .state import State
from .things import EVERYONE, REVEALED, Player, Thing, Zone
from .values import Roll


class Mention(NamedTuple):
    shown: str
    hidden: str
    viewers: int
    thing: Thing | None = None
    """Those who come to see this by the end of the step may read it too."""


class Told(str):
    """Reads as to someone who sees everything."""

    parts: tuple[str | Mention, ...]


def join(pieces: Iterable[str | Mention]) -> str:
    parts: list[str | Mention] = []
    length, secret = 0, False
    for piece in pieces:
        if isinstance(piece, Mention):
            parts.append(piece)
            length, secret = length + len(piece.shown), True
        elif isinstance(piece, Told):
            parts += piece.parts
            length, secret = length + len(piece), True
        else:
            parts.append(piece)
            length += len(piece)
        if length > limits.ITEMS:
            too_long()
    text = "".join([part if isinstance(part, str) else part.shown for part in parts])
    if not secret:
        return text
    told = Told(text)
    told.parts = tuple(parts)
    return told


def as_seen(text: str, seat: int | None) -> str:
    """The text as a seat reads it, or with `None` as an onlooker does."""
    if not isinstance(text, Told):
        return text

    def reading(part: str | Mention) -> str:
        if isinstance(part, str):
            return part
        visible = part.viewers == EVERYONE if seat is None else part.viewers >> seat & 1
        return as_seen(part.shown, seat) if visible else part.hidden

    return "".join(map(reading, text.parts))


def settle(state: State, text: str) -> str:
    """The text once its step is over: whoever sees one of its things now may read that part too."""
    if not isinstance(text, Told):
        return text

    def settled(part: str | Mention) -> str | Mention:
        if isinstance(part, str):
            return part
        now = viewers(state.values, part.thing) if part.thing else 0
        return Mention(settle(state, part.shown), part.hidden, part.viewers | now)

    return join(map(settled, text.parts))


def describe(state: State, value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Thing):
        return _describe_thing(state, value)
    if isinstance(value, Zone):
        value = state.contents[value.index]
    if isinstance(value, tuple | list | range):
        return listed(state, value, ", ") if value else "nothing"
    if isinstance(value, Roll):
        charge(state, len(value.faces))
    return "none" if value is None else str(value)


def tell(state: State, *values: Any) -> str:
    text = join([describe(state, value) for value in values])
    charge(state, 1 + (len(text) >> 8))
    return text


def listed(state: State, items: Any, separator: str) -> str:
    charge(state, len(items))
    text = join(
        piece for place, item in enumerate(items) for piece in (separator if place else "", describe(state, item))
    )
    charge(state, len(text) >> 8)
    return text


def replaced(state: State, text: str, old: str, new: str) -> str:
    """A secret part of the text stays as it is, since what it holds must not show in the result."""
    charge(state, 1 + (len(text) >> 4))
    if not old:
        return text
    pieces: list[str | Mention] = []
    for part in text.parts if isinstance(text, Told) else (text,):
        first, *rest = part.split(old) if isinstance(part, str) else (part,)
        pieces += [first, *(piece for after in rest for piece in (new, after))]
    return join(pieces)


def masked(state: State, value: Any, thing: Thing | None, private: bool) -> str:
    """A field in a label or a `show`, which those who cannot see it read as a question mark."""
    text = describe(state, value)
    if private or thing is None:
        return join([Mention(text, "?", owner_bit(state.values, thing))])
    seen = viewers(state.values, thing)
    return text if seen == EVERYONE else join([Mention(text, "?", seen, thing)])


def masked_by_trial(state: State, value: Any, trial: Code, *held: Any) -> str:
    """Shown to the seats for which guarded code runs. If one thing is all that stops the rest, they may yet see it."""

    def obstacle(seat: int) -> tuple[Any, ...] | None:
        viewer, nesting, state.viewer = state.viewer, state.nesting, seat
        try:
            trial(state, *held)
        except Unseen as unseen:
            return unseen.args
        finally:
            state.viewer, state.nesting = viewer, nesting
        return None

    text, met = describe(state, value), [obstacle(seat) for seat in range(len(state.players))]
    kept_out = [seat for seat, found in enumerate(met) if found is not None]
    if not kept_out:
        return text
    thing = next(iter(met[kept_out[0]] or ()), None)
    if thing is not None:
        slot = thing.at + REVEALED
        before, state.values[slot] = state.values[slot], EVERYONE
        try:
            thing = thing if all(obstacle(seat) is None for seat in kept_out) else None
        finally:
            state.values[slot] = before
    return join([Mention(text, "?", sum(1 << seat for seat, found in enumerate(met) if found is None), thing)])


def zone_name(state: State, zone: Zone) -> str:
    name = zone.plan.name.replace("_", " ")
    return name if zone.holder is None else join([describe(state, zone.holder), "'s ", name])


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].casefold() in 'aeio' else 'a'} {noun}"


def _describe_thing(state: State, thing: Thing) -> str:
    show = thing.kind.show
    shown: str = thing.name if show is None else show(state, thing)
    seen = viewers(state.values, thing)
    if seen == EVERYONE or isinstance(thing, Player):
        return shown
    zone = state.values[thing.at]
    # The zone's kind, since the thing's own may be a narrower one that would give it away.
    hidden = with_article(zone.plan.kind.name if zone else thing.kind.name)
    return join([Mention(shown, hidden, seen, thing)])
