"""Turns values into text. A part that not every seat may read becomes a `Mention` (see `secret_text.py`)."""

from collections.abc import Sequence

from . import limits
from .errors import length, present, too_long
from .meter import charge, reenter
from .model import EVERYONE, Player, State, Thing, Value, Zone
from .secret_text import Mention, SecretText, join
from .secrets import viewers, who_knows
from .shadows import things_in
from .tables import is_pair, key_of, value_of
from .values import Roll


def describe(state: State, value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Thing):
        return _describe_thing(state, value)
    if isinstance(value, Zone):
        value = state.contents[value.index]
    if is_pair(value):
        return _describe_pair(state, value)
    if isinstance(value, tuple | list | range):
        return listed(state, value, ", ") if value else "nothing"
    if isinstance(value, Roll):
        charge(state, len(value.faces))
    return "none" if value is None else str(value)


def _describe_pair(state: State, pair: Value) -> str:
    value = value_of(pair)
    text = describe(state, value)
    return join(
        [describe(state, key_of(pair)), ": ", join(["[", text, "]"]) if isinstance(value, tuple) and value else text]
    )


def _describe_thing(state: State, thing: Thing) -> str:
    show, shown = thing.kind.show, thing.name
    if show is not None:
        reenter(state)
        try:
            shown = show(state, thing)
        finally:
            state.reentries -= 1
    seen = viewers(state, thing)
    if seen == EVERYONE or isinstance(thing, Player):
        return shown
    zone = state.where[thing.index]
    # The zone's kind is used, since the thing's own may be a narrower one that would give it away.
    hidden = with_article(zone.plan.kind.name if zone else thing.kind.name)
    return join([Mention(shown, hidden, seen, thing)])


def zone_name(state: State, zone: Zone) -> str:
    name = zone.plan.name.replace("_", " ")
    return name if zone.holder is None else join([describe(state, zone.holder), "'s ", name])


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeioAEIO' else 'a'} {noun}"


def interpolate(state: State, values: Sequence[Value]) -> str:
    """The values as one text, with nothing between them."""
    text = join([describe(state, value) for value in values])
    charge(state, 1 + (len(text) >> 8))
    return text


def listed(state: State, items: Sequence[Value], separator: str | None) -> str:
    charge(state, length(items))
    pieces: list[str] = []
    size = 0
    for place, item in enumerate(items):
        pieces += present(separator) if place else "", describe(state, item)
        size += len(pieces[-2]) + len(pieces[-1])
        if size > limits.ITEMS:  # before the remaining items are described
            too_long()
    text = join(pieces)
    charge(state, len(text) >> 8)
    return text


def settle(state: State, text: str, mixed: Sequence[Thing] | None = None) -> str:
    """Lets each seat that now sees a mentioned thing read that part of a text, and ends the part's link to the thing.

    At a decision, every mention is settled. Before a shuffle or a pick, those of the `mixed` things are. Otherwise a
    seat that later sees one of them would learn that it is the one which the text meant.
    """
    if not isinstance(text, SecretText):
        return text
    parts: list[str | Mention] = []
    for part in text.parts:
        if isinstance(part, str):
            parts.append(part)
            continue
        shown, thing = settle(state, part.shown, mixed), part.thing
        if thing is not None and (mixed is None or is_among(state, thing, mixed)):
            parts.append(Mention(shown, part.hidden, part.viewers | viewers(state, thing)))
        else:
            parts.append(Mention(shown, part.hidden, part.viewers, thing))
    return join(parts)


def is_among(state: State, thing: Thing, things: Sequence[Thing]) -> bool:
    """Whether a thing is one of these, or lies inside one."""
    if thing in things:
        return True
    zone = state.where[thing.index]
    return zone is not None and zone.holder is not None and is_among(state, zone.holder, things)


def masked(state: State, value: Value, shadow: Value) -> str:
    """The text of a value in a label or a `show`. A seat that does not know the value reads a question mark."""
    text = describe(state, value)
    if shadow is None:
        return text
    things = things_in(shadow)
    return join([Mention(text, "?", who_knows(state, shadow), things[0] if len(things) == 1 else None)])
