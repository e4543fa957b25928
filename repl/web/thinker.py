"""The program in which bots think. It reads pickled tasks on standard input, and answers each with a line of JSON."""

import json
import os
import pickle
import signal
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from ...interpreter import RulebookError, RuleError, SetupError
from ...interpreter.playtest.bots.players import bot_named
from ...interpreter.session.replica import Replica


def _read(tasks: SimpleQueue[bytes]) -> None:
    """Ends the program when the server has gone, even in the middle of a long search."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    tasks, replica = SimpleQueue[bytes](), Replica(bot_named)
    Thread(target=_read, args=[tasks], daemon=True).start()
    while True:
        try:
            answer: int | str = replica.decide(pickle.loads(tasks.get()))
        except (RuleError, RulebookError, SetupError) as error:
            answer = str(error)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
