"""Asks which card came up at the table, when someone first sees it."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from ...game.history import Act, Fated
from ...game.records import encode_outcome
from ...runtime.model import Thing
from ...runtime.secrets import viewers
from ..bookmarks import story_lines
from ..errors import Refused
from ..narration import ONLOOKER, Reader, read, sees, sentence
from ..outbox import Outbox
from ..records.updates import (
    AnswerRefused,
    CardNotTurnedUp,
    CardRequest,
    HandOverRequest,
    News,
    OutcomeRequest,
    Request,
    UnusedAnswers,
)
from ..seats import Seats
from ..suspension import Asking
from ..timeline import Moment, Timeline
from ..words import brief, exact, matching
from .card_names import likeness_of
from .card_question import CardQuestion
from .dice import RealDice, roll_request
from .rehearsal import Played, Rehearsal, witness_past
from .witness import Audience


class RealDraws:
    """Finds out every real card and die of a step before the step is taken."""

    def __init__(self, timeline: Timeline, seats: Seats, outbox: Outbox, real_dice: bool) -> None:
        self._timeline, self._seats, self._outbox = timeline, seats, outbox
        watching = range(timeline.start.players) if seats.author else seats.people
        self._audience = Audience(tuple(watching) or (timeline.start.players,), real_dice)
        self._known: dict[Moment, Played] = {}
        self._waiting: deque[str] = deque()
        """Answers that were typed ahead, for the next cards."""
        self._lines_told: dict[Reader, int] = {}
        """How much of the step's story each reader has had between the questions."""

    def settle(self, act: Act) -> Asking[Fated]:
        """Returns the step with its real outcomes. Earlier face-down draws are rewritten to agree with the answers."""
        timeline, audience = self._timeline, self._audience
        rehearsal = Rehearsal.of(timeline, audience, witness_past(timeline, audience, self._known), act)
        self._waiting, self._lines_told = deque(), {}
        dice = RealDice(self._outbox.add)
        while True:
            if telling := rehearsal.telling_stand_ins():
                rehearsal = yield from self._ask_outcome(rehearsal, telling)
            if rehearsal.stop.card:
                rehearsal = yield from self._ask_card(rehearsal, rehearsal.stop.card)
            elif rehearsal.stop.roll:
                chance, lucky = rehearsal.stop.roll
                while (index := dice.next_face(rehearsal.witness.state, chance, lucky)) is None:
                    self._tell_story(rehearsal)
                    dice.waiting += yield roll_request(chance)
                rehearsal = rehearsal.go_on(encode_outcome(chance, index))
            else:
                break
        if any(dice.waiting):
            dice.report_unused()
        self._drop_waiting()
        first, length = rehearsal.unchanged, len(timeline.lines)
        timeline.revise(first, [played.step for played in rehearsal.past[first:]])
        self._outbox.bookmarks.shift(len(timeline.lines) - length, self._lines_told)
        self._known = dict(zip(timeline.moments, rehearsal.past, strict=True))
        return Fated(rehearsal.act, tuple(rehearsal.witness.outcomes))

    def _tell_story(self, rehearsal: Rehearsal, count: int | None = None) -> None:
        """Adds news of what led up to a question. With `count`, it stops after that many lines of the step."""
        lines, reader = rehearsal.stop.lines[:count], self._seats.reader
        self._outbox.add_news()
        first = self._lines_told.get(reader, 0)
        self._lines_told[reader] = max(first, len(lines))
        if news := story_lines(lines[first:], reader):
            self._outbox.add(News(news))

    def _drop_waiting(self) -> None:
        if any(self._waiting):
            self._outbox.add(UnusedAnswers("card", tuple(self._waiting)))
        self._waiting.clear()

    def _ask_card(self, rehearsal: Rehearsal, card: Thing) -> Asking[Rehearsal]:
        """Asks about a card that has come into sight."""
        seats, seen = self._seats, viewers(rehearsal.witness.state, card)
        if not sees(seats.reader, seen):  # a card that only another person sees is theirs to name
            seat = next(seat for seat in seats.people if sees(seat, seen))
            self._drop_waiting()
            seats.holder = ONLOOKER
            yield HandOverRequest(seat)
            seats.holder = seat
        question = CardQuestion(rehearsal, card, seats)

        def request() -> Request:
            self._tell_story(rehearsal)
            choice = "".join(line.text for line in read(filter(None, [rehearsal.stop.choice]), seats.holder))
            return CardRequest(question.origin(), question.offered, choice)

        def accept(text: str) -> Rehearsal:
            name = question.name_meant(text)
            copies = question.names[name]
            version = rehearsal.with_card(card.key, copies)
            if version is None:
                raise Refused(f"{name} cannot come next: {question.obstacle(copies)}.")
            if version.stop.card and likeness_of(version.stop.card) in map(likeness_of, copies):
                return version.go_on()
            self._outbox.add(CardNotTurnedUp(name))
            return version

        return (yield from self._ask(request, accept, self._waiting)) or rehearsal.go_on()

    def _ask_outcome(self, rehearsal: Rehearsal, telling: Sequence[str]) -> Asking[Rehearsal]:
        """Asks about a face-down card that affects play. Cards that would have the same effect are offered as one."""
        reader = self._seats.reader
        card = max(telling, key=rehearsal.ledger.last_drawn)
        groups = rehearsal.appearances(card, together=len(telling) > 1)
        if len(groups) < 2:
            return rehearsal
        stories = [[sentence(line) for line in read(version.stop.lines, reader)] for version, _ in groups]
        labels = _first_differences(stories)
        if len(set(labels)) < len(labels) or not all(labels):
            labels = [" or ".join(called) or label for (_, called), label in zip(groups, labels, strict=True)]
        order = sorted(range(len(groups)), key=labels.__getitem__)  # the deck's order would reveal the cards
        labels, groups = [labels[place] for place in order], [groups[place] for place in order]
        agreed = _shared([read([line], reader) for line in version.stop.lines] for version, _ in groups)

        def request() -> Request:
            self._tell_story(rehearsal, agreed)
            return OutcomeRequest(rehearsal.ledger.pile(card), tuple(labels))

        def accept(text: str) -> Rehearsal:
            numbers = [f"#{number}" for number in range(1, len(labels) + 1)]
            named = [place for place, (_, called) in enumerate(groups) if exact(text, called) is not None]
            found = [place for each in (numbers, labels) if (place := exact(text, each)) is not None]
            found = found[:1] or named or matching(text, labels)
            if len(found) != 1:
                raise Refused(f"'{brief(text)}' fits {len(found) or 'none'} of these. Type # and its number.")
            return groups[found[0]][0]

        return (yield from self._ask(request, accept, deque())) or rehearsal

    def _ask(
        self, request: Callable[[], Request], accept: Callable[[str], Rehearsal], waiting: deque[str]
    ) -> Asking[Rehearsal | None]:
        """Asks until an answer is accepted. An empty one gives `None`, which leaves the computer's card in place."""
        while True:
            while not waiting:
                waiting += yield request()
            if not (text := waiting.popleft()):
                return None
            try:
                return accept(text)
            except Refused as refusal:
                self._outbox.add(AnswerRefused("card", str(refusal), tuple(waiting) if any(waiting) else ()))
                waiting.clear()


def _shared(sequences: Iterable[Sequence[object]]) -> int:
    """How many items they all start with."""
    columns = zip(*sequences, strict=False)
    return sum(1 for _ in takewhile(lambda column: all(item == column[0] for item in column), columns))


def _first_differences(stories: Sequence[Sequence[str]]) -> list[str]:
    """For each story, the fewest lines that tell it apart from the others."""
    first = _shared(stories)
    for past in range(first + 1, first + 5):
        labels = [" ".join(story[first:past]) for story in stories]
        if len(set(labels)) == len(labels):
            break
    return labels
