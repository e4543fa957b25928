"""The native back end: low IR and the runtime to WebAssembly, run by wasmtime. It serves bulk play."""

from .machine import Machine, Unavailable
from .machines import Entered, Machines

__all__ = ["Entered", "Machine", "Machines", "Unavailable"]
