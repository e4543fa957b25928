"""What the top things of a zone may be, as far as one seat knows.

Counting cards is exact, unless the rules have told the seat something more, such as "the top card is red". Fresh deals
find that out, since some of their replays are then refuted. The answer is then an estimate from those deals.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple, cast

from ...game.errors import SetupError
from ...game.game import Game
from ...game.knowing import PATIENCE, dealt
from ...runtime.decks import printed_order, undecided_things
from ...runtime.errors import present
from ...runtime.generator import Generator
from ...runtime.knowledge.appearances import UNDECIDED
from ...runtime.knowledge.dealer import Dealer
from ...runtime.knowledge.flow import NONE
from ...runtime.knowledge.knowledge import Knowledge
from ...runtime.knowledge.routing import direct_routing
from ...runtime.model import State, Thing, Zone
from .card_counting import CardCount, Share, UncountableError
from .outcomes import Progress


class _Effort(NamedTuple):
    """How many deals to make. Between the two bounds, they stop once they have played `work` decisions."""

    fewest: int
    most: int
    work: int
    patience: int


_PROBING = _Effort(fewest=3, most=200, work=1_500, patience=0)
_ESTIMATING = _Effort(fewest=20, most=1000, work=12_000, patience=PATIENCE)
_DEALS_OF_AN_OLD_SAVE = 200
_ROUTINGS = 100

Way = tuple[tuple[tuple[Thing, ...], int], ...]
"""Groups of things, and how many are taken at random from each."""


class TopCards(NamedTuple):
    ways: dict[Way, Fraction]
    deals: int = 0
    """If the chances are estimates, how many fresh deals they come from."""


def top_cards(
    game: Game | None, state: State, zone: Zone, count: int, seat: int | None, progress: Progress | None
) -> TopCards:
    """With no game, the zone is taken to be shuffled. With no seat, all that has been decided is known."""
    if game is None:
        groups = top_groups(state, zone, count, shuffled=True)
        return TopCards({tuple((_in_order(things), taken) for things, taken in groups): Fraction(1)})
    path, as_it_lies = _path(game.state, zone), TopCards({_way(game.state, zone, count): Fraction(1)})
    if seat is None or not game.rules.compiled.has_secrets:
        return as_it_lies
    if game.has_redeal:
        deals = []
        for seed in range(_DEALS_OF_AN_OLD_SAVE):
            if progress:
                progress(seed, _DEALS_OF_AN_OLD_SAVE)
            deals.append(game.resample(seat, seed).state)
        return _estimate(deals, path, count)
    with game.rules.knower.following(game.past, seat) as knowledge:
        zone = _zone_at(knowledge.state, path)
        if _is_known(knowledge, zone, count):
            return as_it_lies
        if not any(dealer.refuted for dealer in _deals(knowledge, _PROBING, progress)):
            with suppress(UncountableError):
                return _counted(knowledge, zone, count)
            if found := _left_from_a_shuffle(knowledge, zone, count):
                return found
        # A deal that began from the real secrets would give them away.
        dealers = takewhile(lambda each: not each.anchored, _deals(knowledge, _ESTIMATING, progress))
        deals = [each.state for each in dealers]
    if len(deals) < _ESTIMATING.fewest:
        raise SetupError("these odds cannot be worked out, since the rules have given too many clues about the cards.")
    return _estimate(deals, path, count)


def discards_of(state: State, zone: Zone) -> Zone | None:
    """The zone that refills this one."""
    if (plan := zone.plan.refill) is None:
        return None
    return cast(Zone, state.values[plan.slot]) if plan.is_the_games else present(zone.holder).zones[plan.offset]


def top_groups(state: State, zone: Zone, count: int, *, shuffled: bool) -> list[tuple[Sequence[Thing], int]]:
    """A draw in order, as groups of things with how many of each come at random. A decided thing is a group of one."""
    things, groups = state.contents[zone.index], list[tuple[Sequence[Thing], int]]()
    if shuffled:
        groups.append((things, min(count, len(things))))
    else:
        decided, undecided, drawn = _top_parts(state, zone, min(count, len(things)))
        groups += [([thing], 1) for thing in decided]
        groups.insert(state.above_undecided[zone.index], (undecided, drawn))
    groups.append(_refill(state, zone, count))
    return [group for group in groups if group[1]]


def _refill(state: State, zone: Zone, count: int) -> tuple[Sequence[Thing], int]:
    """If the zone runs out, its discards, and how many of them are drawn."""
    short = count - len(state.contents[zone.index])
    return (state.contents[present(discards_of(state, zone)).index], short) if short > 0 else ((), 0)


def _top_parts(state: State, zone: Zone, count: int) -> tuple[list[Thing], list[Thing], int]:
    """The top things whose places are decided, the things whose places are not, and how many of those are on top."""
    top, undecided = state.contents[zone.index][:count], undecided_things(state, zone)
    decided = [thing for thing in top if thing not in undecided]
    return decided, undecided if len(decided) < count else [], count - len(decided)


def _way(state: State, zone: Zone, count: int) -> Way:
    discards, short = _refill(state, zone, count)
    if short:
        return (_in_order(state.contents[zone.index]), count - short), (_in_order(discards), short)
    decided, undecided, drawn = _top_parts(state, zone, count)
    return (_in_order(decided), len(decided)), (_in_order(undecided), drawn)


def _in_order(things: Iterable[Thing]) -> tuple[Thing, ...]:
    return tuple(sorted(things, key=printed_order))


def _is_known(knowledge: Knowledge, zone: Zone, count: int) -> bool:
    """Whether the seat knows each decided thing on top, and which things the undecided ones are."""
    state = knowledge.state
    if count > len(state.contents[zone.index]):  # the whole zone is drawn and the discards are shuffled, in any order
        both = zone, present(discards_of(state, zone))
        return all(knowledge.flow.is_whole(knowledge.tokens_of(each, state.contents[each.index])) for each in both)
    decided, undecided, _ = _top_parts(state, zone, count)
    groups = [*[[thing] for thing in decided], undecided]
    unseen = [thing for thing in undecided if not knowledge.eyes.sees(thing)]
    is_each_whole = all(knowledge.flow.is_whole(knowledge.tokens_of(zone, group)) for group in groups)
    return is_each_whole and knowledge.are_all_shuffled(zone, unseen)


def _counted(knowledge: Knowledge, zone: Zone, count: int) -> TopCards:
    state, looks, sees = knowledge.state, knowledge.eyes.looks, knowledge.eyes.sees
    discards, short = _refill(state, zone, count)
    sure, mixed, drawn = (state.contents[zone.index], discards, short) if short else _top_parts(state, zone, count)
    tokens = knowledge.tokens_of(zone, sure)
    shuffled = knowledge.tokens_of(present(discards_of(state, zone)) if short else zone, mixed)
    known = tuple(looks.of(thing) for thing in mixed if sees(thing))
    seen = _in_order(filter(sees, sure))
    if not short and all(knowledge.eyes.serials[thing.index] == UNDECIDED for thing in mixed):  # tokens are in order
        tokens, shuffled, drawn = tokens + shuffled[:drawn], [], 0

    def way(shares: Sequence[Share]) -> Way:
        return (seen, len(seen)), *[(tuple(looks.examples[look] for look in group), taken) for group, taken in shares]

    draws = CardCount(knowledge.flow, [*tokens, *shuffled]).draws(tokens, shuffled, known, drawn)
    return TopCards({way(shares): chance for shares, chance in draws.items()})


def _left_from_a_shuffle(knowledge: Knowledge, zone: Zone, count: int) -> TopCards | None:
    """If the top things have lain there since known things were shuffled, they are any of those not seen since.

    That needs no count of where the others went. But a thing that has copies may have been seen twice, so then how many
    were seen is estimated from routings.
    """
    flow, looks = knowledge.flow, knowledge.eyes.looks
    if count > len(knowledge.state.contents[zone.index]):
        return None
    decided, undecided, _ = _top_parts(knowledge.state, zone, count)
    if any(map(knowledge.eyes.sees, [*decided, *undecided])):
        return None
    mix, *others = {flow.origins[token] for group in (decided, undecided) for token in knowledge.tokens_of(zone, group)}
    if others or mix is None or mix.place != NONE or any(flow.looks[token] < 0 for token in mix.ins):
        return None
    shuffled = Counter(flow.looks[token] for token in mix.ins)
    copies = Counter(looks.of(thing) for things in knowledge.state.contents for thing in things)
    sightings = Counter(sighting.look for sighting in flow.doubtful if sighting.look in shuffled)
    is_exact = all(copies[look] == 1 == shuffled[look] for look in sightings)
    ways, generator = Counter[Way](), Generator(1)
    for _ in range(1 + _ROUTINGS // 10 if is_exact else _ROUTINGS):
        routing = direct_routing(flow, pinned=True)
        if routing.route(flow.doubtful.copy(), generator):
            left = shuffled - Counter(routing.bound[mix.first : mix.past])
            ways[((tuple(looks.examples[look] for look in sorted(left.elements())), count),)] += 1
    chances = {way: Fraction(times, ways.total()) for way, times in ways.items()}
    return TopCards(chances, 0 if is_exact and len(ways) == 1 else ways.total()) if ways else None


def _deals(knowledge: Knowledge, effort: _Effort, progress: Progress | None) -> Iterator[Dealer]:
    work = 0
    for number in range(effort.most):
        if number >= effort.fewest and work > effort.work:
            return
        if progress:
            share = max(number / effort.most, min(number / effort.fewest, work / effort.work))
            progress(int(share * effort.work), effort.work)
        dealer = dealt(knowledge, number, effort.patience)
        work += dealer.work
        yield dealer


def _estimate(deals: Sequence[State], path: Sequence[int], count: int) -> TopCards:
    ways = Counter(_way(state, _zone_at(state, path), count) for state in deals)
    return TopCards({way: Fraction(times, len(deals)) for way, times in ways.items()}, len(deals))


def _path(state: State, zone: Zone) -> list[int]:
    """Where a zone is, in terms that hold in another deal too: a zone of the game or a player, then places in it."""
    holder = zone.holder
    if holder is None or (home := state.where[holder.index]) is None:
        return [state.zones().index(zone)]
    return [*_path(state, home), state.contents[home.index].index(holder), zone.plan.offset]


def _zone_at(state: State, path: Sequence[int]) -> Zone:
    zone = state.zones()[path[0]]
    for place, offset in zip(path[1::2], path[2::2], strict=True):
        zone = state.contents[zone.index][place].zones[offset]
    return zone
