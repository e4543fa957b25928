"""Pickles work for another process. It uses cloudpickle, which sends lambdas and a script's functions by value."""

import pickle
from collections.abc import Callable
from functools import cache, lru_cache
from io import BytesIO
from typing import Any

import cloudpickle

from ...game.errors import SetupError

ADVICE = "Define it in a module that the workers can import."
_CACHED_FUNCTION: type[Any] = type(cache(len))


class _WorkPickler(cloudpickle.Pickler):  # type: ignore[misc]  # cloudpickle has no annotations
    def reducer_override(self, value: Any) -> object:
        """Sends a script's `@cache` functions by value too. cloudpickle sends their names, which a worker lacks."""
        if type(value) is _CACHED_FUNCTION and value.__module__ == "__main__":
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def pack(work: object) -> bytes:
    """Gives bytes for `pickle.loads`."""
    packed = BytesIO()
    try:
        _WorkPickler(packed).dump(work)
    except (pickle.PicklingError, AttributeError, TypeError, ValueError) as error:
        raise SetupError(f"this cannot be sent to another process: {error}. {ADVICE}") from None
    return packed.getvalue()
