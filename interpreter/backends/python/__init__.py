"""The Python back end: low IR to Python functions. It serves the prompt, the debugger, saves and `Game`."""

from .backend import PythonBackend
from .typed_source import TypedSource

__all__ = ["PythonBackend", "TypedSource"]
