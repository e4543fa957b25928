"""Compiles a module, or reads it from the cache.

Machine code is trusted, so it is only ever kept in the user's own cache folder. Its key covers the rules, the source of
the interpreter and wasmtime's version, and wasmtime itself refuses code that was compiled for another processor.
"""

import pickle
from collections.abc import Mapping
from contextlib import suppress

import wasmtime

from ....grammar import cache as disk
from ....grammar.tree_cache import collector_paused
from ...ir.lowering.layout import Layout
from ...runtime.recursion import deep_recursion
from ..pause_points import PausePoint
from .host import Host
from .machine import Machine, Request, Unavailable
from .module import ModuleBuilder
from .records import Records
from .statics import Statics
from .trap_handlers import keep_trap_handlers
from .waiting import in_a_thread


def new_machine(
    request: Request, layout: Layout, pause_points: Mapping[object, PausePoint], expression: object
) -> Machine:
    """The last three come from the Python back end, whose states the machine will be given."""
    try:
        engine = new_engine()
        module, statics = _cached(engine, request) or _compiled(engine, request)
        return Host(engine, module, statics, Records(layout), pause_points, expression)
    except wasmtime.WasmtimeError as error:  # such as a vast rulebook, or a low limit on the process's address space
        raise Unavailable(f"wasmtime says: {' '.join(str(error).split())[:300]}") from None


def new_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    # A pool of compiling threads would not survive the fork that starts a worker.
    config.parallel_compilation = False
    engine = wasmtime.Engine(config)
    keep_trap_handlers()
    return engine


def _cached(engine: wasmtime.Engine, request: Request) -> tuple[wasmtime.Module, Statics] | None:
    if (saved := disk.read(request.key)) is not None:
        code, statics = pickle.loads(saved)
        with suppress(wasmtime.WasmtimeError):
            return wasmtime.Module.deserialize(engine, code), statics
    return None


def _compiled(engine: wasmtime.Engine, request: Request) -> tuple[wasmtime.Module, Statics]:
    text, statics = module_text(request)
    module = in_a_thread(lambda: wasmtime.Module(engine, text))
    disk.write(request.key, pickle.dumps((bytes(module.serialize()), statics)))
    return module, statics


def module_text(request: Request) -> tuple[str, Statics]:
    with deep_recursion(), collector_paused():
        return ModuleBuilder(request.program, request.demands, request.job, request.profiled).build(request.expression)
