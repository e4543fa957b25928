"""Tries every order of a Gearloc's choices in many turns of Too Many Bones, and explains any that beats the obvious.

python tests/benchmarks/turn_orders.py [--positions N] [--seed N] [--most-steps N] [--rulebook PATH]

It exits with 1 if an order breaks a law of orders/laws.py, or gains for no cause in orders/causes.py, and prints the
position, whose name starts with the seed of its adventure. After the first N positions it looks through more, and
searches only those that offer a card which it has not yet met.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from itertools import islice

from orders.positions import Position, positions, probed
from orders.survey import Survey

CARDS = "[one.name for one in skill_tray if one.slot is not counter] + [one.name for one in backup_plans]"
CARDS += " + [one.name for one in loot_deck if one.moment not in [passive, in_camp]]"
CARDS += " + [one.name for one in trove_deck if one.moment is not passive]"


def search_all(survey: Survey, some: Iterable[Position]) -> None:
    for position in some:
        known = len(survey.faults)
        survey.add(position)
        for fault, account in survey.faults[known:]:
            print(f"FAULT, {fault}: {account}", flush=True)


def with_new_cards(survey: Survey, cards: list[str], some: Iterable[Position]) -> Iterator[Position]:
    """The positions that offer a card which the search has not yet met."""
    for position in some:
        unmet = set(cards) - survey.cards_met
        if not unmet:
            return
        if any(choice.label.partition(" ")[2] in unmet for choice in position.game.choices):
            yield position


def report(survey: Survey, cards: list[str]) -> None:
    kinds = ", ".join(f"{number} {kind}s" for kind, number in sorted(survey.positions.items()))
    print(f"{survey.positions.total()} positions ({kinds}), and {survey.too_large} left out as too large")
    print(f"{survey.orders:,} orders through {survey.states:,} states; the obvious one is beaten in {survey.beaten}")
    for cause, number in survey.causes.most_common():
        print(f"{number:6}  {cause}")
    print("Never used or slotted:", ", ".join(sorted(set(cards) - survey.cards_met)) or "none")
    idle = [f"{label} ({number})" for (label, is_idle), number in survey.idle.items() if is_idle]
    print("Offered though it does nothing:", ", ".join(idle) or "none")
    twins = [" and ".join(pair) for pair, alike in survey.twins if alike and not survey.twins[pair, False]]
    print("Always alike:", ", ".join(twins) or "none")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--positions", type=int, default=450)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--most-steps", type=int, default=300, help="leave out a position that needs more")
    parser.add_argument("--rulebook", help="a copy of the rulebook; without it, the bundled one and `companions`")
    given = parser.parse_args()
    rulebooks = [probed(given.rulebook)] if given.rulebook else [probed(), probed(variants=("companions",))]
    cards = rulebooks[-1].start().evaluate(CARDS)
    survey, supply = Survey(given.most_steps), positions(rulebooks, given.seed)
    search_all(survey, islice(supply, given.positions))
    survey.most_steps *= 4
    search_all(survey, with_new_cards(survey, cards, islice(supply, 3 * given.positions)))
    report(survey, cards)
    return 1 if survey.faults else 0


if __name__ == "__main__":
    sys.exit(main())
