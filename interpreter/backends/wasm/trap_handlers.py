"""Keeps wasmtime's signal handlers in place.

Native code hands over by a trap, which arrives as a signal. wasmtime sets its handlers only once, and Python's
`faulthandler` replaces them whenever it is switched on or off, as in `pytest.main`. A trap would then end the process.
"""

import ctypes
import signal
import sys

_ROOM = 512
"""In bytes. It is more than a `struct sigaction` takes on any system."""

_kept: dict[int, "ctypes.Array[ctypes.c_char]"] = {}


def keep_trap_handlers() -> None:
    """The first call notes the handlers, so make it just after wasmtime starts. Later calls put them back."""
    if sys.platform != "win32":
        sigaction = ctypes.CDLL(None).sigaction
        for number in map(int, (signal.SIGILL, signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE)):
            if number in _kept:
                sigaction(number, _kept[number], None)
            elif sigaction(number, None, action := ctypes.create_string_buffer(_ROOM)) == 0:
                _kept[number] = action
