"""Runs jobs in a compiled module: copies each in, keeps the clock while it runs, and copies its results out."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import cast

import wasmtime

from ...runtime.bulk.job import Job
from ...runtime.bulk.store import Store, StoringJob
from ...runtime.model import State
from ..pause_points import PausePoint
from . import words
from .image import Image, TooLarge
from .machine import Machine
from .prelude import memory
from .reading import Reader
from .records import Records, Spot
from .statics import NO_CODE, Continuation, Statics
from .trap_handlers import keep_trap_handlers
from .waiting import TICK, in_a_thread
from .words import WORD

_LOG = logging.getLogger(__name__)
_PROFILING_TICK = 0.001
_STARTS_KEPT = 8
_SEALED_BYTES = 4 << 20
_MOST_KEPT_BYTES = 64 << 20
"""After a job that used more, the instance is dropped, which gives its memory back."""


class _Instance:
    def __init__(self, engine: wasmtime.Engine, module: wasmtime.Module, statics: Statics) -> None:
        self._store = wasmtime.Store(engine)
        exports = wasmtime.Instance(self._store, module, []).exports(self._store)
        self._second_memory = exports.get("store")
        self._run, self._top = cast(wasmtime.Func, exports["run"]), cast(wasmtime.Global, exports["top"])
        buffer = cast(wasmtime.Memory, exports["memory"]).get_buffer_ptr(self._store)
        self.bytes = memoryview(buffer).cast("B")
        self.bytes_used = 0
        self.words = self.bytes.cast("q")
        self.bytes[memory.SIZES : memory.SIZES + len(statics.image)] = statics.image

    def __getitem__(self, register: int) -> int:
        return self.words[register // WORD]

    def __setitem__(self, register: int, value: int) -> None:
        self.words[register // WORD] = value

    def supply(self, store: Store) -> None:
        """The instance then belongs to that store, and is freed with it."""
        second = cast(wasmtime.Memory, self._second_memory)
        second.grow(self._store, store.size * WORD // memory.PAGE + 1)
        store.words, store.owner = memoryview(second.get_buffer_ptr(self._store)).cast("B").cast("q"), self

    def load(self, start: Image, own: Image, roots: int) -> None:
        for image in start, own:
            self.bytes[image.start : image.end] = memoryview(image.data).cast("B")
        self[memory.COPIED], self[memory.ROOTS], self[memory.SEALED] = start.start, roots, own.end
        self[memory.HEAP] = self[memory.LIVE] = self[memory.STEP_START] = own.end + _SEALED_BYTES
        self[memory.CLOCK] = self[memory.STOPPED] = self[memory.SITE] = self[memory.FAULTED] = self[memory.FULL] = 0
        self[memory.AGE] += 1

    def call(self, job: int, recovers: bool) -> str:
        """Says why the job was handed over, if it was.

        wasmtime's objects swallow a Ctrl-C that comes while they are freed, so the main thread must not call this.
        """
        keep_trap_handlers()
        self._top.set_value(self._store, self[memory.HEAP])
        try:
            while True:
                try:
                    self._run(self._store, job)
                except (wasmtime.Trap, wasmtime.WasmtimeError) as trap:
                    if not (recovers and self[memory.FAULTED]):
                        return str(trap) or "no reason"
                else:
                    return ""
        finally:
            self.bytes_used = self._top.value(self._store)


class Host(Machine):
    """`records` and `pause_points` are those of the Python back end, whose games this one's must match."""

    def __init__(
        self,
        engine: wasmtime.Engine,
        module: wasmtime.Module,
        statics: Statics,
        records: Records,
        pause_points: Mapping[object, PausePoint],
        expression: object,
    ) -> None:
        self.samples = Counter()
        self._engine, self._module, self._statics = engine, module, statics
        self._pause_points, self._expression = pause_points, expression
        self._sites = [records.span_at(spot) for spot in statics.sites]
        self._known = Image(memory.SIZES + len(statics.image), self._function_word)
        self._known.by_value = statics.values
        for record, word in zip(records.in_order, statics.records, strict=True):
            self._known.remember(record, word)
        self._known.originals.update({word: records.span_at(spot) for word, spot in statics.spots.items()})
        self._starts: dict[State, Image] = {}
        self._lock = threading.Lock()
        self._instance: _Instance | None = _Instance(engine, module, statics)

    def run(self, job: Job, meanwhile: Callable[[], None] | None = None) -> bool:
        if not self._statics.is_usable or any(getattr(job.start, name) is not job.FIXED[name] for name in job.FIXED):
            return False
        with self._lock:
            try:
                start = self._start(job.start)
                own = Image(start.end, self._function_word, start)
                word = own.word_of(job)
                own.finish()
                roots = own.word_of(((own.start, own.end), *start.changing))
                own.finish()
            except TooLarge:
                return False
            if own.end > memory.END // 2:
                return False
            try:
                instance, self._instance = self._instance or _Instance(self._engine, self._module, self._statics), None
                if isinstance(job, StoringJob):
                    instance.supply(job.store)
            except wasmtime.WasmtimeError:  # the system has no room for it now
                return False
            instance.load(start, own, roots)
            finished = self._call(instance, word, type(job).recover is not Job.recover, meanwhile)
            sealed = range(own.end, instance[memory.SEALED])
            reader = Reader(instance.words, lambda word: self._original(word, own), sealed)
            for name in job.RESULTS:
                setattr(job, name, reader.field(word, name))
            if instance.bytes_used <= _MOST_KEPT_BYTES and not isinstance(job, StoringJob):
                self._instance = instance
            return finished

    def _start(self, state: State) -> Image:
        image = self._starts.pop(state, None)
        if image is None:
            image = Image(self._known.end, self._function_word, self._known)
            image.word_of(state)
            image.finish()
        self._starts[state] = image
        if len(self._starts) > _STARTS_KEPT:
            del self._starts[next(iter(self._starts))]
        return image

    def _function_word(self, value: object) -> int:
        if not callable(value):
            return 0
        if point := self._pause_points.get(value):
            return self._statics.continuations.get(Continuation(Spot.of(point.span), point.role, point.number), NO_CODE)
        return self._statics.expression if value is self._expression else NO_CODE

    def _original(self, word: int, own: Image) -> object:
        """The job's own objects may have changed, so they are read afresh."""
        assert own.earlier is not None
        if words.class_of(word) is words.Opaque and word in own.originals:
            return own.originals[word]
        found = own.earlier.originals.get(word)
        return self._known.originals.get(word) if found is None else found

    def _call(self, instance: _Instance, job: int, recovers: bool, meanwhile: Callable[[], None] | None) -> bool:
        began = time.monotonic()

        def each_tick() -> None:
            instance[memory.CLOCK] = int(1000 * (time.monotonic() - began))
            if self._sites:
                self.samples[self._sites[instance[memory.SITE]]] += 1
            if meanwhile is not None:
                meanwhile()

        try:
            tick = _PROFILING_TICK if self._sites else TICK
            reason = in_a_thread(lambda: instance.call(job, recovers), each_tick, tick)
        finally:
            instance[memory.STOPPED] = 1  # after Ctrl-C this ends the thread, and the instance is not used again
        if reason:
            _LOG.debug("A job was handed over to Python: %s", reason)
        return not reason
