"""Imports optional dependencies, with an error that says how to install one that is missing."""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from ..game.errors import SetupError
from .quoting import shell_word


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise SetupError(
            f"this needs {module}, which comes with an extra. In your clone of Rulebones, run: {_installing(extra)}"
        ) from None


def _installing(extra: str) -> str:
    """The command that installs an extra.

    It names this Python, since the `pip` on the path may belong to another. An environment made by uv has no pip.
    """
    python, project = shell_word(sys.executable), shell_word(f".[{extra}]")
    if find_spec("pip") is None:
        return f"uv pip install -e {project} --python {python}"
    return f"{python} -m pip install -e {project}"
