"""What a player at a real table would see of a small game. It uses none of the interpreter's texts or views."""

from rulebones.interpreter.game.history import blank, steps_of
from rulebones.interpreter.game.replay import take
from rulebones.interpreter.runtime.asking import waiting_question
from rulebones.interpreter.runtime.model import Thing, Watcher
from rulebones.interpreter.runtime.secrets import sees
from rulebones.interpreter.runtime.simultaneous import waiting_seats


class Eyewitness(Watcher):
    def __init__(self, seat):
        self.seat, self.seen = seat, []

    def account(self, state):
        """All that the seat has seen, and whom the game is waiting for."""
        return tuple(self.seen), waiting_question(state), tuple(waiting_seats(state))

    def _face(self, state, value):
        if isinstance(value, Thing):
            return value.name if sees(state, self.seat, value) else None
        return value

    def _look_at(self, state, zone):
        self.seen.append((zone.key, *(self._face(state, thing) for thing in state.contents[zone.index])))

    def chose(self, state, move):
        question = waiting_question(state)
        if state.seat == self.seat or not (question.secretly or question.together):
            self.seen.append((question, state.seat, *(self._face(state, value) for value in move.values)))

    def leaving(self, state, thing, zone, by_place):
        self.seen.append(self._face(state, thing))
        self._look_at(state, zone)

    def moved(self, state, thing, source, target):
        self.seen.append(self._face(state, thing))
        self._look_at(state, target)

    def shuffled(self, state, zone):
        self._look_at(state, zone)

    def revealed(self, state, thing, viewers):
        self._look_at(state, state.where[thing.index])

    def rolled(self, state, dice, roll, secret):
        self.seen.append("roll" if secret else str(roll))

    def picked(self, state, value, secret):
        self.seen.append("pick" if secret else self._face(state, value))

    def changed(self, state, owner, name, slot, old):
        if name != "code" or owner.index == self.seat:
            self.seen.append((owner.index, name, state.values[slot]))

    def said(self, state, text):
        parts = getattr(text, "parts", [text])
        self.seen.append(tuple(part if isinstance(part, str) else self._face(state, part.thing) for part in parts))


def witnessed(game, seat):
    engine, witness = game.rules.engine, Eyewitness(seat)
    state = blank(engine, game.start)
    for link in steps_of(game.past):
        state.watcher = witness
        state = take(engine, state, link)
    return witness.account(state)
