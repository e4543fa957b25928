"""How quick the REPL is: `python tests/benchmarks/repl.py [SEEDS]`. All figures are processor time.

Start: a warm `bones play too_many_bones` in a pseudo-terminal, to its first prompt, beside
`python -c "import lark, prompt_toolkit"`, the best of five each. It should take at most 5 times as long.

Commands: of SEEDS adventures that `veteran` plays with four Gearlocs against the Tyrant who gives most days, the
longest is played in the REPL. Each command is timed, with its drawing and its autosave, at 40 decisions near the start
and 40 at the end. Every decision on the way is measured against 80 by 24.
"""

import gc
import io
import os
import resource
import signal
import sys
import tempfile
import time
from collections import defaultdict
from random import Random
from statistics import median

import pexpect
from rich.cells import cell_len

from rulebones.interpreter import load
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import Opening, Session
from rulebones.repl.terminal.dialogue import Dialogue
from rulebones.repl.terminal.drawing.screen import Screen
from rulebones.repl.terminal.errors import Quit
from rulebones.repl.terminal.keyboard import Keyboard
from rulebones.repl.terminal.terminal import Terminal

READY = "\x1b[?2004h"
"""prompt_toolkit turns bracketed paste on when it starts to read."""
WINDOW = 40
COMMANDS = "why", "why day", "why first(gearlocs).hp", "undo", "redo"


def seconds_until(sign, *arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    child = pexpect.spawn(sys.executable, list(arguments), encoding="utf-8", timeout=300)
    child.expect_exact(sign)
    if sign is not pexpect.EOF:
        child.kill(signal.SIGKILL)
    child.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def start():
    runs = [
        (
            seconds_until(pexpect.EOF, "-c", "import lark, prompt_toolkit"),
            seconds_until(READY, "-m", "rulebones.repl", "play", "too_many_bones"),
        )
        for _ in range(6)
    ]
    imports, prompt = map(min, zip(*runs[1:], strict=True))  # the first run warms the caches
    print(f"First prompt {prompt:.2f} s, the two imports {imports:.2f} s: {prompt / imports:.1f} times")


def adventure(rules, seed):
    game, bot, random, places = rules.start(seed=seed), bot_named(rules, "veteran"), Random(seed), []
    while not game.over:
        places.append(bot(game, random))
        game.choose(game.choices[places[-1]])
    return seed, places


def part_of(count, places):
    return "start" if WINDOW <= count < 2 * WINDOW else "end" if count >= len(places) - WINDOW else ""


class Output(io.StringIO):
    encoding = "utf-8"


class Typist(Keyboard):
    """Types a game's choices, with the commands after those near either end, and times what follows each line."""

    def __init__(self, screen, places):
        super().__init__(screen)
        self.seconds, self.screens = defaultdict(list), []
        self._lines = self._script(places)

    def _script(self, places):
        for count, place in enumerate(places):
            part = part_of(count, places)
            for line in [f"#{place + 1}", *(f":{command}" for command in COMMANDS if part)]:
                self._screen.file = output = Output()
                began = time.process_time()
                yield line
                self.seconds[line[1:] if line[0] == ":" else "a choice", part].append(time.process_time() - began)
                if line[0] == "#":
                    self.screens.append(output.getvalue().rpartition("── Player")[2])

    def read(self, *_):
        if (line := next(self._lines, None)) is None:
            raise Quit
        return line


def commands(seeds):
    rules = load("too_many_bones", options={"party_size": 4, "tyrant": "Old Skerrow"})
    seed, places = max((adventure(rules, seed) for seed in range(seeds)), key=lambda found: len(found[1]))
    gc.freeze()  # as `bones play` does
    screen = Screen(Output())
    typist = Typist(screen, places)
    session = Session(Opening.new(rules, seed=seed), bot_named)
    terminal = Terminal(session, screen, typist)
    update = terminal.autosave.update

    def timed_update(*arguments, **named):
        began, count = time.process_time(), len(session.save_steps())
        message = update(*arguments, **named)
        part = part_of(count, places)
        typist.seconds["autosave", part].append(time.process_time() - began)
        return message

    terminal.autosave.update = timed_update
    try:
        Dialogue(terminal).run()
    except Quit:
        assert session.over
    print(f"\n{len(places):,} decisions. Milliseconds, median (most):\n{'':24}{'start':>16}{'end':>16}")
    for name in "a choice", *COMMANDS, "autosave":
        times = (typist.seconds[name, part] for part in ("start", "end"))
        print(f"{name:24}", *(f"{1e3 * median(each):.1f} ({1e3 * max(each):.0f})".rjust(15) for each in times))
    drawn = [text.splitlines() for text in typist.screens[:-1]]
    shortened = sum("`look` shows" in text or "`choices` lists" in text for text in typist.screens)
    widest = max(cell_len(line) for lines in drawn for line in lines)
    print(f"\nAt most {widest} by {max(map(len, drawn)) + 1} with the prompt; {shortened} decisions left something out")


def main(seeds="10"):
    with tempfile.TemporaryDirectory() as folder:
        # Warm means that Python has its bytecode, as after any installation.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(
            RULEBONES_AUTOSAVES=folder, PYTHONPYCACHEPREFIX=folder, TERM="xterm", COLUMNS="80", LINES="24"
        )
        start()
        commands(int(seeds))


if __name__ == "__main__":
    main(*sys.argv[1:])
