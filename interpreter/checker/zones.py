"""What a zone's line may add: `refilled from` and `in piles`."""

from .. import ir
from .context import Context, a


def check_refill(context: Context, zone: ir.Zone) -> None:
    name = zone.node.refill
    if name is None:
        return
    visible = {**context.program.values, **(zone.kind.all_members() if zone.kind else {})}
    zones = {word: each for word, each in visible.items() if isinstance(each, ir.Zone) and each is not zone}
    discards = zones.get(name.text)
    if discards is None:
        hint = "Name a zone of the game, or one that has the same owner."
        context.unknown(name, f"there is no other zone '{name.text}' to refill '{zone.name}' from", zones, hint)
        return
    context.refer(name, discards)
    hint = "Write the 'move' and the 'shuffle' in a phase."
    if zone.node.shape or zone.node.in_play:
        sort = zone.node.keyword if zone.node.shape else "zone that is in play"
        context.error(name, f"a {sort} cannot be refilled", hint)
    elif discards.node.in_piles or discards.node.shape == "map":
        context.error(name, f"'{discards.name}' cannot be emptied into another zone", hint)
    elif discards.holds and zone.holds and not discards.holds.is_a(zone.holds):
        context.error(name, f"'{discards.name}' may hold {a(discards.holds)}, and '{zone.name}' holds {zone.holds}")
    else:
        zone.refill = discards


def check_piles(context: Context, deck: ir.Zone) -> None:
    node = deck.node
    if not node.in_piles:
        return
    if node.keyword != "deck":
        context.error(node.name, "only a deck can be in piles", "Write 'deck', with a row for each pile.")
    elif deck.visibility != "open" or node.in_play or node.holds or node.refill:
        hint = "It cannot be hidden, private, in play or refilled, or have a 'holds'."
        context.error(node.name, "a deck in piles is an open supply", hint)
    firsts: dict[str, ir.Card] = {}
    for card in deck.cards:
        if (first := firsts.setdefault(card.name, card)) is not card:
            message, hint = f'there are two piles called "{card.name}"', "Give each row its own name."
            context.error(card.span, message, hint, (first.span, "the first"))
        if own := next((each for each in card.kind.all_members().values() if isinstance(each, ir.Zone)), None):
            context.error(node.name, f"things that have a zone, such as '{own.name}', cannot lie in piles")
            return
