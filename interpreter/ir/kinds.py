"""What the declarations show about all the things of a kind."""

from .program import Program
from .symbols import Kind, Type, Zone


def has_no_zones(kind: Kind) -> bool:
    """Things that have zones are never interchangeable."""
    return not any(isinstance(member, Zone) for member in kind.all_members().values())


class KindFacts:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._unseen: dict[Kind, bool] = {}
        self._alike: dict[Kind, bool] = {}
        self._acting_anywhere = program.lingering | {
            rule.kind for rule in program.rules.values() if rule.kind and rule.role
        }

    def may_be_unseen(self, kind: Type | None) -> bool:
        """Whether one can lie in a hidden or private zone, or in a thing that does."""
        if not isinstance(kind, Kind):
            return False
        if kind not in self._unseen:
            self._unseen[kind] = self._may_be_in_closed_zone(kind)
        return self._unseen[kind]

    def may_act_unseen(self, kind: Type | None) -> bool:
        """Whether its rules or actions can apply while some seat does not see it."""
        if not isinstance(kind, Kind) or kind.is_a(self._program.player):
            return False
        if any(each.overlaps(kind) for each in self._acting_anywhere) and self.may_be_unseen(kind):
            return True
        zones = (zone for zone in self._program.zones if zone.node.in_play and zone.holds and zone.holds.overlaps(kind))
        return any(zone.visibility != "open" or self.may_be_unseen(zone.kind) for zone in zones)

    def may_be_alike(self, kind: Type | None) -> bool:
        """Whether two can be so alike that choosing one is the same as choosing the other."""
        if not isinstance(kind, Kind):
            return False
        if kind not in self._alike:
            self._alike[kind] = self._may_have_copies(kind)
        return self._alike[kind]

    def _may_be_in_closed_zone(self, kind: Kind) -> bool:
        kinds = [kind]
        for each in kinds:
            for zone in self._program.zones:
                if zone.holds and zone.holds.overlaps(each):
                    if zone.visibility != "open":
                        return True
                    kinds += [zone.kind] if zone.kind and zone.kind not in kinds else []
        return False

    def _may_have_copies(self, kind: Kind) -> bool:
        plain = {each for each in kind.family() if has_no_zones(each)}
        cards = (card for zone in self._program.zones for card in zone.cards if card.kind in plain)
        names = [card.name for card in cards for _ in range(min(2, card.copies))]
        piled = (
            card for zone in self._program.zones if zone.node.in_piles for card in zone.cards if card.kind in plain
        )
        return any(piled) or any(each.created for each in plain) or len(set(names)) < len(names)
