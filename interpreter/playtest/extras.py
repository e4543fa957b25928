"""Libraries that only some users install."""

from importlib import import_module
from typing import Any

from ..errors import SetupError


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise SetupError(
            f"this needs {module}, which comes with an extra. In your clone of Rulebones, run: pip install '.[{extra}]'"
        ) from None
