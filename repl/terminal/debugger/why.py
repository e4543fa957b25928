"""Why a value is what it is: the `modify` rules that shape it, and the last change to anything that it reads."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from attrs import frozen
from rich.text import Text

from ....grammar.diagnostics import RulebookError
from ....interpreter.runtime.loop import attempt
from ....interpreter.runtime.model import Cell, Rule, State, Thing, Watcher, Zone
from ....interpreter.session.debugger.stops import routines_called
from ....interpreter.session.debugger.subjects import NOTED_LISTS, Listed, place_subjects
from ....interpreter.session.debugger.tracer import Happening, Tracer, cause, owner_viewers
from ....interpreter.session.errors import Refused
from ....interpreter.session.narration import reading, sees
from ....interpreter.session.sight import Sight
from ....interpreter.session.timeline import Timeline
from ....interpreter.session.words import folded, matching
from ..drawing.layout import styled
from .citing import explained, place, source_line

_MOST_REPLAYED = 200


@frozen
class Inquiry:
    timeline: Timeline
    sight: Sight
    under_way: Sequence[Happening]
    """What has happened in a step that is not over."""
    secretive: bool

    def happenings(self, place: int) -> list[Happening]:
        found: list[Happening] = []
        self.timeline.replay(place, Tracer(lambda _, happening: found.append(happening), self.secretive))
        return found

    def backwards(self, worth: Callable[[Sequence[Hashable]], bool]) -> Iterator[tuple[int | None, Happening]]:
        """What the reader may know, latest first, from those steps that touched something of worth."""
        moments, reader = self.timeline.moments, self.sight.reader
        yield from ((None, each) for each in reversed(self.under_way) if sees(reader, each.viewers))
        places = (place for place in reversed(range(len(moments))) if worth(moments[place].touched))
        for _, at in zip(range(_MOST_REPLAYED), places, strict=False):
            yield from ((at, each) for each in reversed(self.happenings(at)) if sees(reader, each.viewers))

    def why(self, text: str) -> list[Text]:
        if not text:
            changes = (found for found in self.backwards(bool) if found[1].sort == "change")
            return self._account(next(changes, None), "Nothing has changed yet.")
        try:
            value = self.sight.evaluate(text)
        except RulebookError:
            if not (subjects := self._named(text)):
                if " " in text and all(word.isalpha() and word.istitle() for word in text.split()):
                    raise Refused(f"Nothing in sight is called '{text[:60]}'.") from None
                raise
            return self._account(self._last_of(subjects), f"Nothing has happened to '{text}' yet.")
        subjects, modifiers = self._read_by(text)
        subjects |= {value} if isinstance(value, Zone | Thing) else set()
        lines = [styled(f"{text} is {self.sight.contents_or_text(value)[:500]}", "bold"), *modifiers]
        last = self._last_of(subjects, changes_first=True)
        # A thing that moved often only changes where the expression looks, so the last value that was set comes first.
        if last and _is_move(last[1]) and not isinstance(value, Zone | Thing | Cell | tuple | list):
            last_set = self._last_of(subjects - self._places(), changes_first=True)
            if last_set and last_set[1].sort == "change" and not _is_move(last_set[1]):
                later = styled(f"Since then: {reading(last[1].text, self.sight.reader)}", "dim")
                return [*lines, *self._account(last_set, ""), later]
        return lines + self._account(last, "" if modifiers else "Nothing that it reads has changed since the set-up.")

    def _places(self) -> set[Hashable]:
        """The subjects that say where things are."""
        state = self.sight.state
        zones = list(state.zones())
        slots = (each for zone in zones for thing in state.contents[zone.index] for each in place_subjects(thing))
        return {*zones, *slots}

    def _named(self, text: str) -> set[Hashable]:
        """A rule, a thing in sight, a field, or a thing and then one of its fields."""
        wanted = folded(text.replace(".", " ").replace("'s ", " "))
        found: set[Hashable] = set()
        for thing in self.sight.things():
            names = {folded(thing.name), folded(self.sight.text(thing))}
            found |= {thing} if wanted in names else set()
            for name in self.sight.fields(thing, tracked_only=True):
                found |= {name} if wanted == folded(name) else set()
                found |= {(thing, name)} if any(wanted == f"{own} {folded(name)}" for own in names) else set()
        things = list(self.sight.things())
        roughly = (things[place] for place in matching(text, [thing.name for thing in things]))
        return found or set(routines_called(self.sight.state.compiled, text)) or set(roughly)

    def _read_by(self, expression: str) -> tuple[set[Hashable], list[Text]]:
        state = self.sight.state.clone()
        code = self.sight.engine.typed(state, expression, statements=False, guarded=False)
        zones = {zone.index: zone for zone in state.zones()}
        state.values, state.contents = values, contents = _Noting(state.values), _Noting(state.contents)
        noted = {name: _Noting(getattr(state, name)) for name in NOTED_LISTS}
        for name, items in noted.items():
            setattr(state, name, items)
        state.watcher = modifiers = _Modifiers()
        attempt(state, code)
        lines = [line for each in dict.fromkeys(modifiers.found) for line in self._modifier(*each)]
        listed = [Listed(name, place) for name, items in noted.items() for place in items.read]
        return {*values.read, *listed, *(zones[index] for index in contents.read if index in zones)}, lines

    def _modifier(self, rule: Rule, owner: Thing | None, old: Any, new: Any) -> list[Text]:
        sight = self.sight
        if not sees(sight.reader, owner_viewers(sight.state, owner)):
            return []
        name = reading(cause(sight.state, rule, owner).text, sight.reader)
        description = [styled(f"    {rule.description}", "italic")] if rule.description else []
        change = styled(f"  {rule.subject} {sight.text(old)} → {sight.text(new)}, by {name}")
        return [change, *description, *(source_line(rule.span) or [place(rule.span)])]

    def _last_of(self, subjects: set[Hashable], changes_first: bool = False) -> tuple[int | None, Happening] | None:
        """A phase's values start afresh each time, so the search for those ends where it began."""
        began, wanted = None, set(subjects)
        for found in self.backwards(lambda touched: not wanted.isdisjoint(touched)):
            happening = found[1]
            if wanted.isdisjoint(happening.subjects) or (_is_move(happening) and self._unseen(happening, wanted)):
                continue
            if happening.sort == "change" or not changes_first:
                return found
            began = began or found
            wanted.difference_update(happening.subjects)
        return began

    def _unseen(self, happening: Happening, wanted: set[Hashable]) -> bool:
        """To ask after a thing is not to learn where it went while it was out of sight."""
        by_zone = any(isinstance(subject, Zone) for subject in wanted.intersection(happening.subjects))
        return not by_zone and reading(happening.text, self.sight.reader) != happening.text

    def _account(self, found: tuple[int | None, Happening] | None, otherwise: str) -> list[Text]:
        if found is None:
            return [styled(otherwise)] if otherwise else []
        at, happening = found
        lines = explained(happening, self.sight.reader)
        if at is not None:
            first = next((line for line in self.timeline.moments[at].lines if line.sort in _OPENINGS), None)
            after = f'after "{reading(first.text, self.sight.reader)}"' if first else "before any choice"
            ago = self.timeline.steps_told(at) - 1
            lines.append(styled(f"  {after}" + (f", {ago} step{'s' * (ago > 1)} ago" if ago else ""), "dim"))
        return lines


_OPENINGS = ("choice", "secret", "edit")


def _is_move(happening: Happening) -> bool:
    return bool(happening.subjects) and isinstance(happening.subjects[0], Thing)


class _Noting(list[Any]):
    """A list that notes which of its places are read."""

    def __init__(self, items: list[Any]) -> None:
        super().__init__(items)
        self.read: set[int] = set()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int):
            self.read.add(index)
        return super().__getitem__(index)


class _Modifiers(Watcher):
    def __init__(self) -> None:
        self.found: list[tuple[Rule, Thing | None, Any, Any]] = []

    def modified(self, state: State, rule: Rule, owner: Thing | None, old: Any, new: Any) -> None:
        if len(self.found) < _MOST_REPLAYED:
            old, new = (tuple(each) if isinstance(each, list) else each for each in (old, new))
            self.found.append((rule, owner, old, new))
