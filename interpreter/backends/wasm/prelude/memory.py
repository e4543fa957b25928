"""The instructions that the prelude is built on, and the map of native memory.

| From | What lies there |
|---|---|
| 0 | Zeros, so that `None` reads as an empty sequence, and a blank list as one with no room |
| `CLOCK` | The registers below |
| `SIZES` | The size of each class |
| `STATIC` | The rules' records and the code's constants, which are the same for every job |
| the register `COPIED` | The job's `start`, and then the job. They never move. |
| the register `SEALED` | Room for results that will not change again |
| the register `HEAP` | What is made in play |

A job's `Store` is a second memory.
"""

from string import Template
from typing import Final, NoReturn, TypeVar

from ..unwinding import RAISE
from ..words import ADDRESS_MASK, CLASS_SHIFT, FIRST_TAG, MOST_CLASSES, NONE, WORD
from .declaring import instruction

Record = TypeVar("Record")

CLOCK: Final = 128
"""The host counts milliseconds here while a job runs."""
STOPPED: Final = 136
"""The host sets this to end a job."""
SITE: Final = 144
"""In code compiled for profiling, the number of the part of the rulebook that is running."""
COPIED: Final = 152
HEAP: Final = 160
LIVE: Final = 168
"""Where the part of the heap that is in use starts. It ends at `top()`."""
AGE: Final = 176
"""Goes up whenever objects may have moved."""
STEP_START: Final = 184
"""Where the heap ended when the job's present step began."""
ROOTS: Final = 192
"""Holds a tuple with the start and the end of each stretch outside the heap that may refer to it."""
SEALED: Final = 200
FAULTED: Final = 208
"""It is 1 from when a rule error stops the job until the job is run again."""
FULL: Final = 216
"""The heap is collected once it reaches this address. It is 0 before the job's first step."""
SIZES: Final = 224
STATIC: Final = SIZES + WORD * MOST_CLASSES
END: Final = 256 << 20
PAGE: Final = 1 << 16

_NOTHING = f"i64.const {NONE}"
_INDEXED = "{0} i32.wrap_i64 {1} i32.wrap_i64 i32.const 3 i32.shl i32.add"


@instruction("unreachable")
def hand_over() -> NoReturn:
    """Stops the job, so that Python can take it from there."""
    raise NotImplementedError


@instruction("br $fault")
def fault() -> NoReturn:
    """Stops the job where Python is sure to meet a rule error. The job may be able to recover."""
    raise NotImplementedError


@instruction(f"{{0}} {RAISE}")
def throw(exception: object) -> NoReturn:
    raise NotImplementedError


def blank(cls: type[Record]) -> Record:
    """A new object of a class whose size is fixed, with all its words zero. The emitter knows the size."""
    raise NotImplementedError


@instruction("{0}")
def word_of(value: object) -> int:
    raise NotImplementedError


@instruction("{0}")
def value_of(word: int) -> object:
    raise NotImplementedError


@instruction(f"{{0}} i64.const {ADDRESS_MASK} i64.and")
def address_of(value: object) -> int:
    raise NotImplementedError


@instruction(f"{{0}} i64.const {-1 << CLASS_SHIFT} i64.and {{1}} i64.or")
def placed(like: object, address: int) -> object:
    """The object at an address. `like` is its class, or another object of that class."""
    raise NotImplementedError


@instruction(f"{{0}} i64.const {CLASS_SHIFT} i64.shr_u i32.wrap_i64 i32.const {FIRST_TAG} i32.sub i32.const 3 i32.shl"
             f" i64.load offset={SIZES}")  # fmt: skip
def words_in(value: object) -> int:
    """The size of an object of this one's class, or 0 if that depends on its length."""
    raise NotImplementedError


@instruction("{0} i32.wrap_i64 i64.load")
def read(address: int) -> int:
    raise NotImplementedError


@instruction(f"{{0}} i32.wrap_i64 {{1}} i64.store {_NOTHING}")
def write(address: int, word: int) -> None:
    raise NotImplementedError


@instruction(f"{_INDEXED} i64.load")
def word_at(record: object, place: int) -> object:
    raise NotImplementedError


@instruction(f"{_INDEXED} {{2}} i64.store {_NOTHING}")
def set_word(record: object, place: int, value: object) -> None:
    raise NotImplementedError


@instruction("{0} i32.wrap_i64 i64.load")
def length(items: object) -> int:
    raise NotImplementedError


@instruction(f"{{0}} i32.wrap_i64 {{1}} i64.store {_NOTHING}")
def set_length(items: object, count: int) -> None:
    raise NotImplementedError


@instruction("{0} i32.wrap_i64 i64.load offset=8")
def block(items: object) -> object:
    """The tuple or the text in which a sequence keeps its items."""
    raise NotImplementedError


@instruction(f"{{0}} i32.wrap_i64 {{1}} i64.store offset=8 {_NOTHING}")
def set_block(items: object, room: object) -> None:
    raise NotImplementedError


@instruction(f"{_INDEXED} i64.load offset=16")
def item_at(room: object, place: int) -> object:
    raise NotImplementedError


@instruction(f"{_INDEXED} i64.load offset=16")
def number_at(room: object, place: int) -> int:
    raise NotImplementedError


@instruction(f"{_INDEXED} {{2}} i64.store offset=16 {_NOTHING}")
def set_item(room: object, place: int, value: object) -> None:
    raise NotImplementedError


@instruction("global.get $top")
def top() -> int:
    """Where the next object will go. Nothing tests for a full heap, since a write past the end hands the job over."""
    raise NotImplementedError


@instruction(f"{{0}} global.set $top {_NOTHING}")
def set_top(address: int) -> None:
    raise NotImplementedError


@instruction(f"{{0}} i32.wrap_i64 {{1}} i32.wrap_i64 {{2}} i32.wrap_i64 memory.copy {_NOTHING}")
def copy_bytes(target: int, source: int, count: int) -> None:
    raise NotImplementedError


def _in_pairs(text: str) -> str:
    """Repeats an instruction for each pair among eight words, with their places and the offset `$at`."""
    pairs = [{"at": f"offset={WORD * n}", "first": n, "second": n + 1} for n in range(0, 8, 2)]
    return " ".join([Template(text).substitute(pair) for pair in pairs])


@instruction(_in_pairs("{0} i32.wrap_i64 {1} i32.wrap_i64 v128.load $at v128.store $at") + f" {_NOTHING}")
def copy_eight(target: int, source: int) -> None:
    raise NotImplementedError


@instruction(
    _in_pairs(
        "{0} i32.wrap_i64 {1} i32.wrap_i64 v128.load $at {0} i32.wrap_i64 v128.load $at"
        " {2} i32.wrap_i64 i32x4.splat v128.const i32x4 $first $first $second $second i32x4.gt_s"
        " v128.bitselect v128.store $at"
    )
    + f" {_NOTHING}"
)
def copy_up_to_eight(target: int, source: int, count: int) -> None:
    """It needs no branch, since it writes the rest of the eight words back as they were."""
    raise NotImplementedError


@instruction(_in_pairs("{0} i32.wrap_i64 v128.const i64x2 0 0 v128.store $at") + f" {_NOTHING}")
def clear_eight(address: int) -> None:
    raise NotImplementedError


@instruction(
    "i32.const 256 "
    + _in_pairs("{0} i32.wrap_i64 v128.load $at {1} i64x2.splat i64x2.eq i64x2.bitmask i32.const $first i32.shl i32.or")
    + " i32.ctz i64.extend_i32_u"
)
def first_of_eight(address: int, wanted: object) -> int:
    """Which of eight words is the wanted one, or else 8."""
    raise NotImplementedError


@instruction("{0} {1} i64.div_s")
def truncated(dividend: int, divisor: int) -> int:
    """Division that rounds toward zero. Dividing by zero hands the job over."""
    raise NotImplementedError


@instruction("{0} {1} i64.shr_u")
def shifted_down(bits: object, places: int) -> int:
    """Shifts zeros in from the top."""
    raise NotImplementedError
