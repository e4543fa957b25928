"""Applies variants to a game's declarations.

To detect conflicts, each patch is recorded as a "touch" on the slot that it changes and on every slot that holds that
one. Two variants' touches on one slot conflict if either is a `replace` or a `remove`, unless the later variant builds
on the earlier.
"""

from collections.abc import Iterable, Sequence
from typing import assert_never

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from . import links, targets
from .entries import extended, values_given
from .errors import Conflict, LoadFindings
from .names import PLAYER, NameKey, keys_of, keyword, members_of, row_names, with_members
from .numbered_rows import decks_with_row
from .outline import Outline, Slot
from .reader import Layer
from .replaced_decks import replace_deck
from .targets import Target, describe

PATCHES = {nodes.Replace: "replace", nodes.Remove: "remove", nodes.Extend: "extend", nodes.SetOption: "set"}
_WHOLE = ("replaces", "removes")
_ALIKE = ({"zone", "deck", "grid", "map"}, {"card", "piece", "player"}, {"has", "track"})
_CONFLICT_HINT = 'Use only one of them, or make one a variant of the other: `variant "Name" of "other.rules"`.'


def without_patches(declarations: Iterable[nodes.Declaration], game: Layer, findings: LoadFindings) -> list[nodes.Node]:
    """A game's declarations, with its own `extend`s applied. Any other patch in a game is an error."""
    kept: list[nodes.Node] = []
    extensions: list[nodes.Node] = []
    for declaration in declarations:
        parts = nodes.walk(declaration) if isinstance(declaration, nodes.Extend) else [declaration]
        if patch := next((part for part in parts if type(part) in PATCHES and type(part) is not nodes.Extend), None):
            findings.add(Diagnostic(patch.span, f"`{PATCHES[type(patch)]}` belongs in a variant, and this is a game"))
            _record_lost_names(declaration, findings)
        else:
            (extensions if isinstance(declaration, nodes.Extend) else kept).append(declaration)
    if not extensions:
        return kept
    outline = Outline(kept, layer=game)
    Patcher(game, findings).apply(extensions, outline)
    return outline.closed()


class Patcher:
    """Applies one variant."""

    def __init__(self, layer: Layer, findings: LoadFindings) -> None:
        self._layer, self._findings = layer, findings
        self._unparsed = frozenset(findings.doubtful_names)

    def apply(self, declarations: Iterable[nodes.Node], within: Outline) -> None:
        for declaration in declarations:
            if self._findings.full or not self._applied(declaration, within):
                _record_lost_names(declaration, self._findings)

    def _applied(self, node: nodes.Node, within: Outline) -> bool:
        if isinstance(node, nodes.Kind) and node.sort == "player":
            return self._extend(node, node.span, within)
        if not isinstance(node, nodes.Patch):
            return self._declare(node, within)
        match node:
            case nodes.Replace():
                return self._replace(node, within)
            case nodes.Remove(sort="link"):
                return links.remove_link(node, within, self._findings)
            case nodes.Remove():
                return self._remove(node, within)
            case nodes.SetOption():
                return self._set(node, within)
            case nodes.Extend(nodes.Entry() as entry, deck):
                return self._extend_card(entry, deck, within)
            case nodes.Extend():
                return self._extend(node.addition, node.span, within)
            case _:
                assert_never(node)

    def _declare(self, node: nodes.Node, within: Outline) -> bool:
        if isinstance(node, nodes.Table):
            named = zip(node.rows, row_names(node), strict=True)
            rows = tuple(row for row, name in named if self._is_free(row, [NameKey("card", name)], within))
            node = evolve(node, rows=rows)
        elif not self._is_free(node, keys_of(node), within):
            return False
        if isinstance(node, nodes.Entry) and not self._add_to_rows(node, within):
            return False
        within.add(node, self._layer)
        if isinstance(node, nodes.Entry):
            self._note_settings(within.declared(NameKey("card", node.name.text))[-1], node)
        return True

    def _add_to_rows(self, entry: nodes.Entry, within: Outline) -> bool:
        for row in within.declared(NameKey("card", entry.name.text)):
            if self._clashes(row, "extends", entry.span, against=_WHOLE):
                return False
            row.touches.setdefault((self._layer, "extends"), entry.span)
        return True

    def _replace(self, patch: nodes.Replace, within: Outline) -> bool:
        new = patch.declaration
        keys = keys_of(new)
        if not keys:
            hint = ""
            if isinstance(new, nodes.Rule) and new.with_self and new.timing == "after":
                hint = f"Write `replace rule after_{new.event.text}: after {new.event.text} with self`."
            message = f"`replace` needs the name of the {keyword(new)} to replace"
            self._findings.add(Diagnostic(patch.span, message, hint))
            return False
        target = targets.target_of(keyword(new), keys[:1], patch.owner)
        slots = self._claim(target, "replaces", patch.span, within)
        if not slots:
            return False
        first, *others = slots
        if not self._is_free(new, keys, first.home, but=slots):
            return False
        if isinstance(new, nodes.Entry):
            new = evolve(new, replaced=values_given(slots))
            links.keep_links(first, self._layer)
        if isinstance(new, nodes.Zone) and isinstance(old := first.closed(), nodes.Zone):
            new = replace_deck(new, old, self._findings)
        for slot in others:
            slot.removed = True
        first.home.put(first, new)
        first.refill(new, self._layer)
        return True

    def _remove(self, patch: nodes.Remove, within: Outline) -> bool:
        slots = self._claim(targets.target_of_removal(patch, within), "removes", patch.span, within)
        for slot in slots:
            slot.removed = True
            links.unlink_place(slot)
        return bool(slots)

    def _set(self, patch: nodes.SetOption, within: Outline) -> bool:
        slots = self._claim(Target("option", (NameKey("value", patch.name.text),)), "sets", patch.span, within)
        if not slots:
            return False
        slot, option = slots[0], slots[0].node
        assert isinstance(option, nodes.Option)
        if option.default != patch.value and self._clashes(slot, "sets", patch.span, against=["sets"]):
            return False
        slot.node = evolve(option, default=patch.value)
        return True

    def _extend(self, addition: nodes.Declaration, span: Span, within: Outline) -> bool:
        key = keys_of(addition)[0]
        if key == PLAYER and not within.history(PLAYER):
            within.add(with_members(addition, ()), self._layer)
        slots = self._claim(Target(keyword(addition), (key,)), "extends", span, within)
        if not slots:
            return False
        slot = slots[0]
        if (
            isinstance(addition, nodes.Zone)
            and isinstance(slot.node, nodes.Zone)
            and addition.kind not in (None, slot.node.kind)
        ):
            related = ((slot.node.span, "declared here"),)
            self._findings.add(Diagnostic(span, f"'{slot.name}' holds another kind of thing", related=related))
            return False
        if isinstance(addition, nodes.Enum) and isinstance(slot.node, nodes.Enum):
            if not self._is_free(addition, keys_of(addition)[1:], within):
                return False
            within.put(slot, evolve(slot.node, values=slot.node.values + addition.values))
        self.apply(members_of(addition), slot.inside)
        return True

    def _extend_card(self, addition: nodes.Entry, deck: nodes.Name | None, within: Outline) -> bool:
        key, span = NameKey("card", addition.name.text), addition.span
        homes = decks_with_row(key.name, deck, within)
        if deck and not homes and (homes := targets.decks_awaiting_cards(deck.text, key, within)):
            self._findings.awaiting.add(span)
        for home in homes:
            home.add(nodes.Entry(addition.sort, addition.name, span=span), None)
        slots = self._claim(targets.target_of(addition.sort, [key], deck), "extends", span, within)
        if not slots:
            return False
        if not any(isinstance(slot.node, nodes.Entry) for slot in slots):
            slots[0].home.add(nodes.Entry(addition.sort, addition.name, span=span), self._layer)
        slot = next(slot for slot in slots[0].home.find(key) if isinstance(slot.node, nodes.Entry))
        assert isinstance(slot.node, nodes.Entry)
        changes = [setting for setting in addition.settings if setting not in slot.node.settings]
        if any(self._is_set_by_another_variant(slot, setting) for setting in changes):
            return False
        self._note_settings(slot, addition)
        slot.node = extended(slot.node, addition)
        self.apply(addition.members, slot.inside)
        return True

    def _note_settings(self, card: Slot, entry: nodes.Entry) -> None:
        card.touches.setdefault((self._layer, "extends"), entry.span)
        card.touches.update({(self._layer, _setting_verb(setting)): setting.span for setting in entry.settings})

    def _is_set_by_another_variant(self, card: Slot, setting: nodes.Argument) -> bool:
        """Reports a conflict if a variant that this one does not build on sets the same field of the card."""
        for (other, verb), place in card.touches.items():
            if verb == _setting_verb(setting) and not self._layer.builds_on(other):
                self._conflict(setting.span, f"{verb} of '{card.name}'", other, "sets to another value", place)
                return True
        return False

    def _claim(self, target: Target, verb: str, span: Span, within: Outline) -> list[Slot]:
        """Finds the slots that a patch changes, and records its touch on them. Empty if it reported an error."""
        matches = targets.find(target, within)
        if len(matches) > 1:
            decks = " and ".join(f"'{slots[0].parent.name}'" for slots in matches if slots[0].parent)
            self._findings.add(Diagnostic(span, f"there is a {target} in {decks}", "Say which deck is meant."))
            return []
        history = matches[0]
        if any(self._clashes_anywhere(slot, verb, span) for slot in history):
            return []
        slots = [slot for slot in history if slot.is_there]
        if not slots:
            self._report_missing(target, verb, span, within, history)
            return []
        if not self._fits(target, verb, span, slots[0]):
            return []
        for slot in slots:
            slot.touches.setdefault((self._layer, verb), span)
            for holder in slot.holders:
                holder.touches.setdefault((self._layer, "changes part of"), span)
        return slots

    def _fits(self, target: Target, verb: str, span: Span, slot: Slot) -> bool:
        word = keyword(slot.node)
        if isinstance(slot.node, nodes.Enum) and target.name != slot.name:
            message, hint = f"'{target.name}' is a value of the enum '{slot.name}'", "Replace the whole enum."
        elif verb != "replaces" and word != target.word and not any({word, target.word} <= alike for alike in _ALIKE):
            message, hint = f"there is no {target}, but {describe(slot)}", "`replace` can change it."
            hint = f"Write `remove {word}`." if verb == "removes" else hint
        elif verb in ("replaces", "sets") and (self._layer, verb) in slot.touches:
            related = ((slot.touches[self._layer, verb], "first here"),)
            self._findings.add(Diagnostic(span, f"this variant {verb} '{slot.path}' twice", related=related))
            return False
        else:
            return True
        self._findings.add(Diagnostic(span, message, hint, related=((slot.node.span, "declared here"),)))
        return False

    def _clashes_anywhere(self, slot: Slot, verb: str, span: Span) -> bool:
        if self._clashes(slot, verb, span, against=None if verb in _WHOLE else _WHOLE):
            return True
        return any(self._clashes(holder, "changes part of", span, against=_WHOLE) for holder in slot.holders)

    def _clashes(self, slot: Slot, verb: str, span: Span, against: Sequence[str] | None) -> bool:
        """Reports a conflict with a variant that this one does not build on. `against` limits the verbs that count."""
        for (other, other_verb), place in slot.touches.items():
            if not self._layer.builds_on(other) and (against is None or other_verb in against):
                also = "sets to another value" if verb == other_verb == "sets" else other_verb
                self._conflict(span, f"{verb} '{slot.path}'", other, also, place)
                return True
        return False

    def _conflict(self, span: Span, action: str, other: Layer, verb: str, place: Span) -> None:
        mine, theirs = self._layer.header.title, other.header.title
        too = " too" if action.startswith(f"{verb} '") else ""
        message = f"conflict: '{mine}' {action}, which '{theirs}' {verb}{too}"
        self._findings.add(Conflict(span, message, _CONFLICT_HINT, related=((place, f"in '{theirs}'"),)))

    def _is_free(self, node: nodes.Node, keys: Iterable[NameKey], within: Outline, but: Sequence[Slot] = ()) -> bool:
        for key in keys:
            for slot in within.declared(key):
                adds_to_row = isinstance(node, nodes.Entry) and isinstance(slot.node, nodes.Row)
                shares_name = isinstance(node, nodes.Link) or (
                    isinstance(node, nodes.Row) and slot.layer is self._layer
                )
                if not (slot.removed or slot in but or adds_to_row or shares_name):
                    self._report_taken(node, key.name, slot)
                    return False
        return True

    def _report_taken(self, node: nodes.Node, name: str, slot: Slot) -> None:
        span, place = _place_of(name, node), _place_of(name, slot.node)
        extenders = [layer for layer, verb in slot.touches if verb == "extends" and name != slot.name]
        for author in (slot.layer, *extenders):
            if author and not self._layer.builds_on(author):
                self._conflict(span, f"declares '{name}'", author, "declares", place)
                return
        hint = "Give this one another name."
        if keyword(node) == keyword(slot.node) and name == slot.name and not isinstance(node, nodes.Symbols):
            hint = f"To change it, write `replace {keyword(node)} …`; to keep both, give this one another name."
        if isinstance(node, nodes.CardFace):
            hint = "To change it, write `replace face`."
        if slot.is_card:
            hint = f'To change it, write `extend card "{name}" with …`; to keep both, give this one another name.'
        what = describe(slot) if name == slot.name else f"a value '{name}' in {describe(slot)}"
        self._findings.add(Diagnostic(span, f"there is already {what}", hint, related=((place, "declared here"),)))

    def _report_missing(self, target: Target, verb: str, span: Span, within: Outline, history: list[Slot]) -> None:
        owners = targets.owners(target.owner, within) if target.owner else []
        holders = (holder for owner in owners for holder in (owner, *owner.holders))
        if any(self._clashes(holder, "changes part of", span, against=_WHOLE) for holder in holders):
            return
        if within.owner and not target.owner:
            target, within = evolve(target, owner=within.owner.name), within.owner.home
        if self._findings.lost_a_file or {target.name, target.owner} & self._unparsed:
            return
        gone = (slot for found in history for slot in (found, *found.holders))
        related = tuple(
            (at, "removed here") for slot in gone for (_, did), at in slot.touches.items() if did == "removes"
        )
        hint = "" if related else targets.why_missing(target, within)
        hint = hint or ("" if related else "If the base has changed, `bones show` lists what it has now.")
        message = f"the rules under this variant have no {target} to {verb.removesuffix('s')}"
        if self._layer.base is None:
            message, hint = f"there is no {target} to extend", targets.why_missing(target, within)
        self._findings.add(Diagnostic(span, message, hint, related=related))


def _setting_verb(setting: nodes.Argument) -> str:
    return f"sets the {setting.name.text if setting.name else 'field'}"


def _place_of(name: str, node: nodes.Node) -> Span:
    names = (child for child in nodes.children(node) if isinstance(child, nodes.Name) and child.text == name)
    return next(names, node).span


def _record_lost_names(dropped: nodes.Node, findings: LoadFindings) -> None:
    """Records the names that a failed declaration would have declared, so that their uses give no further errors."""
    for node in nodes.walk(dropped):
        if isinstance(node, nodes.Declaration):
            findings.doubtful_names.update(key.name for key in keys_of(node))
