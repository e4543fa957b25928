import pytest

from ..robustness.conftest import effort, first_seed, private_cache

pytest.importorskip("wasmtime")

__all__ = ["effort", "first_seed", "private_cache"]
