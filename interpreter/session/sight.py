"""A state as one reader may know it. Every view and answer reads the state through this."""

from collections.abc import Callable, Iterator

from attrs import frozen

from ..game.engine import Engine
from ..game.errors import SecretError
from ..runtime.fields import field_value
from ..runtime.model import Field, State, Thing, Value, Zone
from ..runtime.secrets import Unseen, field_viewers, thing_viewers
from ..runtime.views import event_values
from .narration import Arguments, Reader, Result, quietly, reading, sees, told

HIDDEN = "That is hidden from you. A game that is started with --author hides nothing."


@frozen
class Sight:
    engine: Engine
    state: State
    reader: Reader

    def text(self, value: Value) -> str:
        return reading(told(self.state, value), self.reader)

    def contents_or_text(self, value: Value) -> str:
        """Like `text`, but a zone is given by its contents rather than its name."""
        return self.text(tuple(self.state.contents[value.index]) if isinstance(value, Zone) else value)

    def sees(self, thing: Thing) -> bool:
        return sees(self.reader, thing_viewers(self.state, thing))

    def things(self) -> Iterator[Thing]:
        """The players and all that is in sight."""
        yield from self.state.players
        for zone in self.state.zones():
            yield from filter(self.sees, self.state.contents[zone.index])

    def fields(self, thing: Thing, tracked_only: bool = False) -> dict[str, Value]:
        """The thing's fields that the reader may know, except those marked as bookkeeping."""
        return {
            field.name: field_value(self.state, thing, field)
            for field in thing.kind.fields
            if (field.tracked or not tracked_only) and self._shows(thing, field)
        }

    def tracks(self) -> dict[str, Value]:
        """The tracks of the game itself."""
        state = self.state
        return {field.name: state.values[field.slot] for field in state.compiled.tracks if self._shows(None, field)}

    def _shows(self, owner: Thing | None, field: Field) -> bool:
        return not field.bookkeeping and sees(self.reader, field_viewers(self.state, owner, field))

    def phase_values(self) -> dict[str, Value]:
        phases = ((event, held) for event, held in event_values(self.state, self.reader) if event.sort == "phase")
        return {name: value for event, held in phases for name, value in held.items() if name not in event.bookkeeping}

    def evaluate(self, expression: str) -> Value:
        code = self.engine.compile_expression(self.state, expression, guarded=self.reader is not None)
        return self.run(code)

    def run(self, code: Callable[[State, *Arguments], Result], *arguments: *Arguments) -> Result:
        """Calls code with secrecy guards, raising `SecretError` if it reads what the reader cannot see.

        For an author, the code runs from the point of view of the seat that is to choose.
        """
        viewer, self.state.viewer = self.state.viewer, self.state.seat if self.reader is None else self.reader
        try:
            return quietly(self.state, code, *arguments)
        except Unseen:
            raise SecretError(HIDDEN) from None
        finally:
            self.state.viewer = viewer
