"""Rolls and draws that players cannot predict.

The game's own generator is fast, but a few dozen rolls give its state away. Here each outcome is a keyed hash of that
state instead. The generator still steps, so a choice that is undone and made again meets the same luck.
"""

import hmac

from ..runtime.errors import length
from ..runtime.model import Chance, Oracle, State


def with_secret_luck(oracle: Oracle | None, key: str) -> Oracle | None:
    """Replaces the generator's outcomes, unless the key is empty. `oracle` may still overrule them."""
    if not key:
        return oracle

    def decide(state: State, chance: Chance, _: int) -> int:
        digest = hmac.digest(key.encode(), state.luck.to_bytes(8), "sha256")
        index = int.from_bytes(digest) % length(chance.outcomes)
        return oracle(state, chance, index) if oracle else index

    return decide
