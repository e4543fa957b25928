"""Names for cards that tell different cards apart, so that a person can say which one they hold."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from ...runtime.model import Field, FixedValue, State, Thing, Value


def things_by_key(state: State) -> dict[str, Thing]:
    found = {thing.key: thing for zone in state.zones() for thing in state.contents[zone.index]}
    return found | {player.key: player for player in state.players}


def likeness_of(thing: Thing) -> Hashable:
    """A key that is equal for identical copies of a card, and stays the same when the game is replayed."""
    return thing.card or (thing.kind, thing.name, *_details(thing).values())


def card_names(things: Iterable[Thing]) -> dict[str, list[Thing]]:
    """Groups copies by name. Different cards with one name also get the field that differs, as in `Bone value 4`."""
    namesakes: dict[str, dict[Hashable, list[Thing]]] = defaultdict(lambda: defaultdict(list))
    for thing in sorted(things, key=lambda thing: thing.id):
        namesakes[thing.name][likeness_of(thing)].append(thing)
    found: dict[str, list[Thing]] = {}
    for name, faces in namesakes.items():
        details = [_details(copies[0]) for copies in faces.values()]
        titles = dict.fromkeys(title for each in details for title in each)
        differing = [title for title in titles if len({each.get(title) for each in details}) > 1]
        if len({tuple(each.get(title) for title in differing if title) for each in details}) == len(details):
            differing = [title for title in differing if title]  # the description is a last resort
        for copies, each in zip(faces.values(), details, strict=True):
            label = plain = " ".join([name, *filter(None, map(each.get, differing))])
            number = 1
            while label in found and found[label][0].kind is not copies[0].kind:
                number += 1
                label = f"{plain} ({number})"
            found.setdefault(label, []).extend(copies)
    return found


def _details(thing: Thing) -> dict[str, str]:
    """A few words for each field of a card, by the field's name. The description's key is the empty text."""
    details = {}
    for field in thing.kind.fields:
        value, title = _printed(thing, field), field.name.replace("_", " ")
        details[field.name] = title * value if isinstance(value, bool) else f"{title} {_words(value)}"
    abilities = _words(tuple((grant.ability.name.replace("_", " "), grant.arguments) for grant in thing.grants))
    return details | {" abilities": abilities, "": _words(thing.description)}


def _printed(thing: Thing, field: Field) -> Value:
    if not field.tracked:
        return thing.printed[field.offset]
    value = thing.given.get(field, thing.kind.fields[field])
    return value.value if isinstance(value, FixedValue) else False


def _words(value: Value) -> str:
    """A value as text without commas, since a comma separates cards in a typed answer."""
    if isinstance(value, tuple):
        return " ".join(filter(None, map(_words, value)))
    return "none" if value is None else value.name if isinstance(value, Thing) else str(value).replace(",", "")
