"""Where a game's rules came from, so that `reload` and `--resume` can find them again."""

import os
from collections.abc import Mapping, Sequence

from attrs import evolve, field, frozen

from ..interpreter import RulebookError, Rules, load
from ..interpreter.game.records import Record
from ..interpreter.game.rules import from_rulebook
from ..interpreter.loading import load_rulebook


@frozen
class Origin:
    name: str
    variants: Sequence[str] = ()
    options: Mapping[str, object] = field(factory=dict)

    @classmethod
    def noted_in(cls, autosave: Record) -> "Origin | None":
        """The origin that an autosave notes, if it is intact. Do not call it on others' saves, since it names files."""
        try:
            found = autosave["notes"]["play"]["source"]
            return cls(str(found["name"]), list(map(str, found["variants"])), dict(found["options"]))
        except (LookupError, TypeError, ValueError):
            return None

    def anchored(self) -> "Origin":
        """A copy with absolute paths, so that it means the same in any working folder."""
        name, *variants = (
            os.path.abspath(each) if os.path.exists(each) else each for each in (self.name, *self.variants)
        )
        return evolve(self, name=name, variants=variants)

    def load(self) -> Rules:
        return load(self.name, self.variants, self.options)

    def load_for_play(self) -> Rules:
        """Loads without the scenarios, to be quicker. On failure it loads them too, since one may settle a type."""
        try:
            return from_rulebook(load_rulebook(self.name, self.variants, for_play=True), self.options)
        except RulebookError:
            return self.load()
