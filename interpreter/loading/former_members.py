"""Handles `former` lines, which let old variants patch a card's rule or define that has since become a field.

While variants are applied, each `former` line is placed among its card's members, so that patches find it and conflict
over it as they would over the real member. Afterwards it is taken out. If a variant removed or replaced it, the card
gets the line's settings.
"""

from collections.abc import Iterable

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from . import targets
from .entries import extended
from .errors import LoadFindings
from .names import NameKey
from .outline import Outline, Slot
from .reader import Layer


class FormerMembers:
    def __init__(self, findings: LoadFindings) -> None:
        self._findings = findings
        self.waiting: list[nodes.Former] = []
        self._inserted: list[tuple[Slot, nodes.Former]] = []
        self._made_entries: list[tuple[Slot, nodes.Node]] = []

    def taken_from(self, declarations: Iterable[nodes.Declaration]) -> list[nodes.Declaration]:
        """The declarations without the `former` lines, which are kept for `insert`."""
        others: list[nodes.Declaration] = []
        for declaration in declarations:
            if isinstance(declaration, nodes.Former):
                self.waiting.append(declaration)
            else:
                others.append(declaration)
        return others

    def insert(self, outline: Outline, layer: Layer) -> None:
        for former in self.waiting:
            entry = self._entry_for(former, outline, layer)
            if entry is None:
                continue
            if any(member.name == former.member.text for member in entry.inside):
                message = f"\"{former.card.text}\" has a '{former.member.text}' already"
                self._findings.add(Diagnostic(former.member.span, message, "Remove one of the two."))
                continue
            entry.inside.add(former, layer)
            self._inserted.append((list(entry.inside)[-1], former))
        self.waiting = []

    def resolve(self) -> None:
        for slot, former in self._inserted:
            entry = slot.parent
            if slot.node is former and not slot.removed:
                slot.removed = True
            elif entry and entry.inside is slot.home and isinstance(entry.node, nodes.Entry):
                # A variant's own settings override these.
                switched_off = evolve(entry.node, settings=former.settings, uses=())
                entry.node = extended(switched_off, entry.node)
        for entry, as_made in self._made_entries:
            if entry.node is as_made and not list(entry.inside):
                entry.removed = True

    def _entry_for(self, former: nodes.Former, outline: Outline, layer: Layer) -> Slot | None:
        key = NameKey("card", former.card.text)
        target = targets.target_of("card", [key], None)
        matches = targets.find(target, outline)
        card = [slot for slot in matches[0] if slot.is_there]
        if len(matches) > 1:
            self._findings.add(Diagnostic(former.card.span, f"several decks have a {target}", "Rename one of them."))
            return None
        if not card:
            if not self._findings.lost_a_file:
                hint = targets.why_missing(target, outline)
                self._findings.add(Diagnostic(former.card.span, f"there is no {target}", hint))
            return None
        if entry := next((slot for slot in card if isinstance(slot.node, nodes.Entry)), None):
            return entry
        deck = card[0].home
        deck.add(nodes.Entry("card", former.card, span=former.span), layer)
        entry = deck.find(key)[-1]
        self._made_entries.append((entry, entry.node))
        return entry
