"""Keeps a card's former rules and defines open to variants, after their work has moved into the card's fields.

While variants are applied, each `former` line stands among its card's members, so that it is found, and conflicts, just
as the real member did. Afterwards it is taken out, and a card whose member was removed or replaced gets its settings.
"""

from collections.abc import Iterable

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from . import targets
from .entries import extended
from .errors import Findings
from .names import Key
from .outline import Outline, Slot
from .reader import Layer


class Formers:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self.waiting: list[nodes.Former] = []
        self._planted: list[tuple[Slot, nodes.Former]] = []
        self._made_entries: list[tuple[Slot, nodes.Node]] = []

    def taken_from(self, declarations: Iterable[nodes.Declaration]) -> list[nodes.Declaration]:
        """The other declarations. The `former` lines wait to be planted."""
        others: list[nodes.Declaration] = []
        for declaration in declarations:
            if isinstance(declaration, nodes.Former):
                self.waiting.append(declaration)
            else:
                others.append(declaration)
        return others

    def plant(self, outline: Outline, layer: Layer) -> None:
        for former in self.waiting:
            entry = self._entry_for(former, outline, layer)
            if entry is None:
                continue
            if any(member.name == former.member.text for member in entry.inside):
                message = f"\"{former.card.text}\" has a '{former.member.text}' already"
                self._findings.add(Diagnostic(former.member.span, message, "Remove one of the two."))
                continue
            entry.inside.add(former, layer)
            self._planted.append((list(entry.inside)[-1], former))
        self.waiting = []

    def settle(self) -> None:
        for slot, former in self._planted:
            entry = slot.parent
            if slot.node is former and not slot.removed:
                slot.removed = True
            elif entry and entry.inside is slot.home and isinstance(entry.node, nodes.Entry):
                # A variant's own settings have the last word.
                switched_off = evolve(entry.node, settings=former.settings, uses=())
                entry.node = extended(switched_off, entry.node)
        for entry, as_made in self._made_entries:
            if entry.node is as_made and not list(entry.inside):
                entry.removed = True

    def _entry_for(self, former: nodes.Former, outline: Outline, layer: Layer) -> Slot | None:
        key = Key("card", former.card.text)
        aim = targets.aim_at("card", [key], None)
        matches = targets.find(aim, outline)
        card = [slot for slot in matches[0] if slot.is_there]
        if len(matches) > 1:
            self._findings.add(Diagnostic(former.card.span, f"several decks have a {aim}", "Rename one of them."))
            return None
        if not card:
            if not self._findings.lost_a_file:
                hint = targets.why_missing(aim, outline)
                self._findings.add(Diagnostic(former.card.span, f"there is no {aim}", hint))
            return None
        if entry := next((slot for slot in card if isinstance(slot.node, nodes.Entry)), None):
            return entry
        deck = card[0].home
        deck.add(nodes.Entry("card", former.card, span=former.span), layer)
        entry = deck.find(key)[-1]
        self._made_entries.append((entry, entry.node))
        return entry
