"""The entry point of `bones`. It runs one command, and turns its errors into messages and exit statuses."""

import _thread
import atexit
import errno
import gc
import os
import sys
import threading
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module

import typer

from ...grammar.diagnostics import RulebookError, harmless
from ...interpreter import IllegalChoice, RuleError, SaveError, SetupError
from ...interpreter.loading import UnreadableRulebook
from ..text.wrapping import wrapped_for
from .arguments import FAILED, INTERRUPTED, WRONG_CALL

IN_BULK = ("simulate", "compare", "odds", "cards", "tune", "solve", "report")
COMMANDS = ("list", "play", "serve", "check", "test", *IN_BULK, "print", "new", "show", "diff", "lsp", "vscode")
"""Each is the function `command` in the module of that name under `commands/`."""


def application(wanted: str = "") -> typer.Typer:
    """If `wanted` names a command, only that one is imported, which saves start-up time."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help="Write a game's rules, play them, vary them, and find the game that breaks them.")(lambda: None)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        app.command(name)(import_module(f"{__package__}.commands.{name}").command)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    atexit.register(gc.freeze)  # freeing a large rulebook object by object would hold up the exit for seconds
    sys.unraisablehook = _repeat_lost_ctrl_c
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        wanted = arguments[0] if arguments else ""
        with _explaining_waits(wanted):
            application(wanted)(arguments, prog_name="bones")
    except (UnreadableRulebook, SetupError, SaveError, IllegalChoice) as error:
        _fail(error, WRONG_CALL)
    except (RulebookError, RuleError) as error:
        _fail(error, FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        if not _is_closed_pipe(error) and error.errno not in (errno.EIO, errno.ENOSPC):
            raise
        # The output has nowhere to go, and Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not _is_closed_pipe(error):
            with suppress(OSError):
                os.write(sys.stderr.fileno(), f"{error.strerror}\n".encode())
            sys.exit(WRONG_CALL)


def _explaining_waits(command: str) -> AbstractContextManager[None]:
    if command not in IN_BULK or not (sys.stderr and sys.stderr.isatty()):
        return nullcontext()
    from . import compiling

    return compiling.announcing(compiling.QUIET_SECONDS)


def _repeat_lost_ctrl_c(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that comes while a library's finalizer runs."""
    if unraisable.exc_type is KeyboardInterrupt:
        threading.Timer(0.01, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(unraisable)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as EINVAL, not EPIPE."""
    on_windows = sys.platform == "win32"
    return error.errno == errno.EPIPE or (on_windows and error.errno == errno.EINVAL and error.filename is None)


def _fail(error: Exception, status: int) -> None:
    print(wrapped_for(sys.stderr, "\n".join(map(harmless, str(error).split("\n")))), file=sys.stderr)
    sys.exit(status)
