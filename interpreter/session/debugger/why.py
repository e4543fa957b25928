"""Why a value is what it is: the `modify` rules that shape it, and the last change to anything that it reads."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, SupportsIndex, TypeVar, overload

from attrs import evolve, frozen

from ....grammar.diagnostics import RulebookError
from ...runtime.loop import attempt
from ...runtime.model import Cell, Rule, State, Thing, Value, Watcher, Zone
from ..errors import Refused
from ..narration import reading, sees
from ..records.explanations import LastChange, Modification, Why
from ..sight import Sight
from ..subjects import NOTED_LISTS, Listed, ThingSubject, ZoneSubject, place_subjects, subject_of
from ..timeline import Timeline
from ..words import folded, matching
from .breakpoints import routines_called
from .citing import caller, location_of
from .tracer import Happening, Tracer, cause, owner_viewers

_MOST_REPLAYED = 200
_OPENINGS = ("choice", "secret", "edit")

Element = TypeVar("Element")


class _Found(NamedTuple):
    step: int | None
    """The step's place in the timeline, or `None` for the step that is under way."""
    happening: Happening


class _RuleResult(NamedTuple):
    """What one `modify` rule did to a value."""

    rule: Rule
    owner: Thing | None
    old: Value
    new: Value


@frozen
class CauseFinder:
    """Answers `why` and `trace` by replaying past steps with a tracer."""

    timeline: Timeline
    sight: Sight
    under_way: Sequence[Happening]
    """What has happened in a step that is not over."""
    secretive: bool

    def happenings(self, place: int) -> list[Happening]:
        found: list[Happening] = []
        self.timeline.replay(place, Tracer(lambda _, happening: found.append(happening), self.secretive))
        return found

    def backwards(self, relevant: Callable[[Sequence[Hashable]], bool]) -> Iterator[_Found]:
        """The happenings that the reader may know, latest first, each with its step. Irrelevant steps are skipped."""
        moments, reader = self.timeline.moments, self.sight.reader
        yield from (_Found(None, each) for each in reversed(self.under_way) if sees(reader, each.viewers))
        places = (place for place in reversed(range(len(moments))) if relevant(moments[place].touched))
        for at in islice(places, _MOST_REPLAYED):
            yield from (_Found(at, each) for each in reversed(self.happenings(at)) if sees(reader, each.viewers))

    def why(self, text: str) -> Why:
        if not text:
            changes = (found for found in self.backwards(bool) if found.happening.sort == "change")
            return self._account(Why(), next(changes, None), "Nothing has changed yet.")
        try:
            value = self.sight.evaluate(text)
        except RulebookError:
            if not (subjects := self._named(text)):
                if " " in text and all(word.isalpha() and word.istitle() for word in text.split()):
                    raise Refused(f"Nothing in sight is called '{text[:60]}'.") from None
                raise
            return self._account(Why(), self._last_of(subjects), f"'{text}' has not been seen to move or change yet.")
        subjects, modifications = self._read_by(text)
        subjects |= {subject_of(value)} if isinstance(value, Zone | Thing) else set()
        answer = Why(f"{text} is {self.sight.contents_or_text(value)[:500]}", modifications)
        last = self._last_of(subjects, changes_first=True)
        # Moving a thing often changes only what the expression refers to, so prefer the last value that was set.
        if last and _is_move(last.happening) and not isinstance(value, Zone | Thing | Cell | tuple | list):
            last_set = self._last_of(subjects - self._places(), changes_first=True)
            if last_set and last_set.happening.sort == "change" and not _is_move(last_set.happening):
                return self._account(
                    evolve(answer, since=reading(last.happening.text, self.sight.reader)), last_set, ""
                )
        unchanged = "" if modifications else "Nothing that it reads has changed since the set-up."
        return self._account(answer, last, unchanged)

    def _places(self) -> set[Hashable]:
        """The subjects that say where things are."""
        state = self.sight.state
        zones = list(state.zones())
        slots = (each for zone in zones for thing in state.contents[zone.index] for each in place_subjects(thing))
        return {*map(subject_of, zones), *slots}

    def _named(self, text: str) -> set[Hashable]:
        """The subjects that a text names: a rule, a visible thing, a field, or a thing and one of its fields."""
        wanted = folded(text.replace(".", " ").replace("'s ", " "))
        found: set[Hashable] = set()
        for thing in self.sight.things():
            names = {folded(thing.name), folded(self.sight.text(thing))}
            found |= {subject_of(thing)} if wanted in names else set()
            for name in self.sight.fields(thing, tracked_only=True):
                found |= {name} if wanted == folded(name) else set()
                found |= (
                    {ThingSubject(thing.key, name)} if wanted in (f"{own} {folded(name)}" for own in names) else set()
                )
        things = list(self.sight.things())
        roughly = (subject_of(things[place]) for place in matching(text, [thing.name for thing in things]))
        return found or set(routines_called(self.sight.state.compiled, text)) or set(roughly)

    def _read_by(self, expression: str) -> tuple[set[Hashable], tuple[Modification, ...]]:
        """The subjects that an expression reads, and the `modify` rules that shape it."""
        state = self.sight.state.clone()
        code = self.sight.engine.compile_expression(state, expression, guarded=False)
        zones = {zone.index: subject_of(zone) for zone in state.zones()}
        state.values, state.contents = values, contents = _ReadLog(state.values), _ReadLog(state.contents)
        noted = {name: _ReadLog(getattr(state, name)) for name in NOTED_LISTS}
        for name, items in noted.items():
            setattr(state, name, items)
        state.watcher = modifiers = _Modifiers()
        attempt(state, code)
        listed = (Listed(name, place) for name, items in noted.items() for place in items.read)
        read: set[Hashable] = {*values.read, *listed, *(zones[index] for index in contents.read if index in zones)}
        return read, tuple(filter(None, (self._modification(*each) for each in dict.fromkeys(modifiers.found))))

    def _modification(self, rule: Rule, owner: Thing | None, old: Value, new: Value) -> Modification | None:
        sight = self.sight
        if not sees(sight.reader, owner_viewers(sight.state, owner)):
            return None
        by = caller(cause(sight.state, rule, owner), sight.reader)
        return Modification(rule.subject, sight.text(old), sight.text(new), by)

    def _last_of(self, subjects: set[Hashable], changes_first: bool = False) -> _Found | None:
        """The latest happening about these subjects. With `changes_first`, a change is preferred to any other sort.

        A phase's values are reset when it starts, so the search for those goes no further back.
        """
        began, wanted = None, set(subjects)
        for found in self.backwards(lambda touched: not wanted.isdisjoint(touched)):
            happening = found.happening
            if wanted.isdisjoint(happening.subjects) or (_is_move(happening) and self._unseen(happening, wanted)):
                continue
            if happening.sort == "change" or not changes_first:
                return found
            began = began or found
            wanted.difference_update(happening.subjects)
        return began

    def _unseen(self, happening: Happening, wanted: set[Hashable]) -> bool:
        """Whether this move would tell the reader where a thing went while it was out of sight."""
        by_zone = any(isinstance(subject, ZoneSubject) for subject in wanted.intersection(happening.subjects))
        return not by_zone and reading(happening.text, self.sight.reader) != happening.text

    def _account(self, answer: Why, found: _Found | None, otherwise: str) -> Why:
        """Adds the happening to the answer, or the remark `otherwise` if none was found."""
        if found is None:
            return evolve(answer, remark=otherwise)
        (step, happening), reader = found, self.sight.reader
        when = "" if step is None else self._when(step)
        return evolve(answer, change=LastChange(reading(happening.text, reader), location_of(happening, reader), when))

    def _when(self, step: int) -> str:
        moments, reader = self.timeline.moments, self.sight.reader
        while step and not moments[step].is_known_to(reader):
            step -= 1
        openings = (line for line in moments[step].lines if line.sort in _OPENINGS and sees(reader, line.viewers))
        first = next(openings, None)
        otherwise = "after secret answers" if step else "before any choice"
        after = f'after "{reading(first.text, reader)}"' if first else otherwise
        ago = self.timeline.steps_told(reader, step) - 1
        return after + (f", {ago} step{'s' * (ago > 1)} ago" if ago else "")


def _is_move(happening: Happening) -> bool:
    return bool(happening.subjects) and isinstance(happening.subjects[0], ThingSubject)


class _ReadLog(list[Element]):
    """A list that notes which of its places are read."""

    def __init__(self, items: list[Element]) -> None:
        super().__init__(items)
        self.read: set[int] = set()

    @overload
    def __getitem__(self, index: SupportsIndex) -> Element: ...
    @overload
    def __getitem__(self, index: slice) -> list[Element]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Element | list[Element]:
        if isinstance(index, int):
            self.read.add(index)
        return super().__getitem__(index)


class _Modifiers(Watcher):
    def __init__(self) -> None:
        self.found: list[_RuleResult] = []

    def modified(self, state: State, rule: Rule, owner: Thing | None, old: Value, new: Value) -> None:
        if len(self.found) < _MOST_REPLAYED:
            old, new = (tuple(each) if isinstance(each, list) else each for each in (old, new))
            self.found.append(_RuleResult(rule, owner, old, new))
