"""Runs `bones` as a user would, but with only 1 GB of memory and 20 seconds of processor time.

As a program, this file imports Rulebones once and forks for each command that it is sent, which is much quicker than
starting Python each time.
"""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

MEMORY = 2**30
SECONDS = 20


class Ran(NamedTuple):
    status: int
    """Negative if a signal ended it, as the cap on time does."""
    output: str
    seconds: float
    megabytes: int


@contextmanager
def capped_bones():
    """Gives a function that runs a command in a new folder of files. `limits` overrides those of the runtime."""
    with subprocess.Popen([sys.executable, "-P", __file__], stdin=-1, stdout=-1, text=True) as server:

        def bones(files, command, typed="1\n", **limits):
            with tempfile.TemporaryDirectory() as folder:
                for name, content in (files | {".typed": typed}).items():
                    Path(folder, name).write_bytes(content if isinstance(content, bytes) else content.encode())
                print(json.dumps([folder, command.split(), limits]), file=server.stdin, flush=True)
                status, seconds, megabytes = json.loads(server.stdout.readline())
                return Ran(status, Path(folder, ".output").read_bytes().decode(errors="replace"), seconds, megabytes)

        yield bones


def _serve():
    from rulebones.interpreter import load_text
    from rulebones.repl.cli.app import application

    for name in "check", "play", "simulate", "test":
        application(name)
    load_text('game "Warm"\n  players 1\nphase main')
    while line := sys.stdin.readline():
        if not (child := os.fork()):
            _run(*json.loads(line))
        _, status, used = os.wait4(child, 0)
        result = os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss >> 10
        print(json.dumps(result), flush=True)


def _run(folder, arguments, overrides):
    from rulebones.interpreter.runtime import limits
    from rulebones.repl.cli.app import main

    # Native code reserves gigabytes of addresses that it never uses, so there only the memory in use can be capped.
    memory = resource.RLIMIT_DATA if "native" in arguments else resource.RLIMIT_AS
    for cap, most in (memory, MEMORY), (resource.RLIMIT_CPU, SECONDS), (resource.RLIMIT_CORE, 0):
        resource.setrlimit(cap, (most, most))
    signal.alarm(15 * SECONDS)  # in case it waits rather than works
    vars(limits).update(overrides)
    os.chdir(folder)
    os.environ["RULEBONES_AUTOSAVES"] = os.path.join(folder, "autosaves")
    os.dup2(os.open(".typed", os.O_RDONLY), 0)
    os.dup2(os.open(".output", os.O_WRONLY | os.O_CREAT), 1)
    os.dup2(1, 2)
    status = 0
    try:
        main(arguments)
    except SystemExit as ended:
        status = ended.code or 0
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 99
    sys.stdout.flush()
    os._exit(status)


if __name__ == "__main__":
    _serve()
