"""The choices at the root, which are compared by sequential halving.

The search goes in passes. A pass tries each choice that is still running once, on the same deal and with the same
luck. A round is as many passes as its share of the budget allows, and then the worse half is dropped.

A strategy's favourite is presumed to be right. It is never dropped, and another choice replaces it only if it did
better, pass for pass, by more than luck would explain.

With no strategy, secrets or chance, there is no luck for a pass to cancel, and halving would only risk dropping
the best choice early. So after the first pass, each pass is one try, of the choice that the tree would select.
"""

from attrs import define, field

from .evaluation import WIN
from .tree import Node, Tree

FIRST_ROUND = 8
"""With a strategy, only its best choices are tried, so that each gets about this many passes in the first round."""
EVIDENCE = 13
"""How far ahead of the favourite a choice must end, in tenths of a standard error."""
CERTAINTY = 35
"""A choice that is this far ahead ends the search at once, if it is the only rival."""
DOUBT = 10
"""A choice that is this far behind the favourite is dropped at once."""
PATIENCE = 24
"""A choice that is not ahead of the favourite after this many passes is dropped."""


@define(eq=False)
class Candidate:
    place: int
    """The index of its move."""
    node: Node
    favourite: bool
    results: list[int] = field(factory=list)
    """Its result in each pass, if there is a strategy."""

    def standing(self) -> int:
        """Proved choices that tie are ranked by their tries, since a rival may miss what the search has found."""
        node = self.node
        return (node.mean if node.proven is None else node.proven[node.seat]) * 4 * WIN + node.mean


@define(eq=False)
class Halving:
    candidates: list[Candidate]
    """The most promising first. Those that the budget has no room for are left out during the first pass."""
    advised: bool
    """Whether there is a strategy."""
    budget: int
    """In the same unit as the cost of a try."""
    running: list[Candidate]
    steady: bool
    """Whether there is no strategy and no secret, and the first pass has met no luck."""
    turn: int = 0
    """The place in `running` of the choice to try next."""
    passes: int = 0
    tries: int = 0
    spent: int = 0
    round_end: int = 0
    """What may have been spent when this round ends."""

    def count(self, result: int, cost: int, tree: Tree) -> None:
        """Takes the result of the choice whose turn it was. The search is over once only one is running."""
        if self.advised:
            self.running[self.turn].results.append(result)
        self.turn, self.tries, self.spent = self.turn + 1, self.tries + 1, self.spent + cost
        if not self.passes and self.turn > 1 and not self._has_room_for(self.turn + 1):
            self.candidates = self.candidates[: self.turn]
            self.running = self.running[: self.turn]
        if self.steady and (self.passes or self.turn == len(self.running)):
            self.passes += 1
            self._select(tree)
        elif self.turn == len(self.running):
            self.turn, self.passes = 0, self.passes + 1
            self._end_pass()

    def _select(self, tree: Tree) -> None:
        """Gives the turn to the most promising choice. At the end it keeps the most tried, unless a proof is better."""
        unproved = [each for each in self.running if each.node.proven is None]
        if unproved and self.spent + self.spent // self.tries <= self.budget:
            self.turn = tree.most_promising([each.node for each in self.running], self.tries)
            return
        finalists = [each for each in self.running if each.node.proven is not None]
        finalists += sorted(unproved, key=lambda each: -each.node.visits * 4 * WIN - each.node.mean)[:1]
        self.running = sorted(finalists, key=lambda each: -each.standing())[:1]

    def _has_room_for(self, count: int) -> bool:
        tries = count * _rounds(count) * FIRST_ROUND if self.advised else count
        return tries * self.spent <= self.budget * self.tries

    def _end_pass(self) -> None:
        if self.passes == 1:
            self._begin_round(0)
        if all(each.node.proven is not None for each in self.running):
            self.round_end = 0
        elif self.advised and self.passes % 4 == 0:
            self._drop_hopeless()
        while len(self.running) > 1 and self.spent + len(self.running) * self.spent // self.tries > self.round_end:
            self._halve()
            self._begin_round(self.spent)

    def _begin_round(self, spent: int) -> None:
        self.round_end = spent + (self.budget - spent) // _rounds(len(self.running))

    def _halve(self) -> None:
        # Dropped choices are ranked again, since one may be better than a choice that is proved to lose.
        proved = any(each.node.proven is not None for each in self.running)
        ranking = sorted(self.candidates if proved else self.running, key=lambda each: -each.standing())
        kept = ranking[: (len(self.running) + 1) // 2]
        favourite = _best_favourite(ranking)
        if favourite is not None and favourite not in kept:
            if len(kept) > 1:
                kept[-1] = favourite
            elif not (_is_proved_better(kept[0], favourite) or _leads(kept[0], favourite, EVIDENCE)):
                kept[0] = favourite
        self.running = kept

    def _drop_hopeless(self) -> None:
        """Saves the tries of choices that are unlikely to replace the favourite."""
        favourite = _best_favourite(self.running)
        if favourite is None or favourite.node.proven is not None:
            return
        count = len(self.running)
        self.running = [each for each in self.running if each.favourite or self._has_hope(each, favourite)]
        if len(self.running) == 2:
            rival = self.running[1 if self.running[0] is favourite else 0]
            if _leads(rival, favourite, CERTAINTY):
                self.running = [rival]
        if len(self.running) < count:
            self._begin_round(self.spent)

    def _has_hope(self, rival: Candidate, favourite: Candidate) -> bool:
        if self.passes >= PATIENCE and rival.standing() <= favourite.standing():
            return False
        return self.passes < FIRST_ROUND or not _leads(favourite, rival, DOUBT)


def _rounds(count: int) -> int:
    """How many halvings leave one of so many."""
    rounds = 1
    while 1 << rounds < count:
        rounds += 1
    return rounds


def _best_favourite(candidates: list[Candidate]) -> Candidate | None:
    best: Candidate | None = None
    for each in candidates:
        if each.favourite and (best is None or each.standing() > best.standing()):
            best = each
    return best


def _is_proved_better(one: Candidate, other: Candidate) -> bool:
    """A proof needs no more evidence: it holds for `one`, or against `other`."""
    return (one.node.proven is not None or other.node.proven is not None) and one.standing() > other.standing()


def _leads(one: Candidate, other: Candidate, tenths: int) -> bool:
    """Whether one did better than the other in the same passes, by so many tenths of a standard error.

    That is the error if each difference were as likely to have the other sign, so a few passes never prove much.
    """
    lead = squares = 0
    for place in range(min(len(one.results), len(other.results))):
        difference = one.results[place] - other.results[place]
        lead, squares = lead + difference, squares + difference * difference
    return lead > 0 and lead * 100 // tenths >= squares * tenths // lead
