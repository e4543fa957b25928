"""The instructions that the prelude is built on, and the map of native memory.

| From | What lies there |
|---|---|
| 0 | Zeros, so that `None` reads as an empty sequence, and a blank list as one with no room |
| `CLOCK` | The registers below |
| `SIZES` | The size of each class |
| `STATIC` | The rules' records and the code's constants, which are the same for every job |
| the register `ROOTS` | The job, and all else that was copied in. It never moves. |
| the register `HEAP` | What is made in play. All that is not in use is zero. |
"""

from typing import Final, NoReturn, TypeVar

from ..words import ADDRESS_MASK, CLASS_SHIFT, FIRST_TAG, MOST_CLASSES, NONE, WORD
from .declaring import instruction

Record = TypeVar("Record")

CLOCK: Final = 64
"""The host counts time here while a job runs."""
STOPPED: Final = 72
"""The host sets this to end a job."""
SITE: Final = 80
"""In code compiled for profiling, the number of the part of the rulebook that is running."""
ROOTS: Final = 88
HEAP: Final = 96
LIVE: Final = 104
"""Where the part of the heap that is in use starts. It ends at `top()`."""
AGE: Final = 112
"""Goes up whenever objects may have moved."""
STEP_START: Final = 120
"""Where the heap ended when the job's present step began."""
SIZES: Final = 128
STATIC: Final = SIZES + WORD * MOST_CLASSES
END: Final = 256 << 20

_NOTHING = f"i64.const {NONE}"
_INDEXED = "{0} i32.wrap_i64 {1} i32.wrap_i64 i32.const 3 i32.shl i32.add"


@instruction("unreachable")
def hand_over() -> NoReturn:
    """Stops the job, so that Python can take it from there."""
    raise NotImplementedError


@instruction("{0} throw $thrown")
def throw(raised: object) -> NoReturn:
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


@instruction(f"{{0}} i32.wrap_i64 i32.const 0 {{1}} i32.wrap_i64 memory.fill {_NOTHING}")
def clear_bytes(address: int, count: int) -> None:
    raise NotImplementedError


@instruction(f"{{0}} i32.wrap_i64 {{1}} i32.wrap_i64 v128.load v128.store {_NOTHING}")
def copy_two_words(target: int, source: int) -> None:
    raise NotImplementedError


@instruction("{0} {1} i64.div_s")
def truncated(dividend: int, divisor: int) -> int:
    """Division that rounds toward zero. Dividing by zero hands the job over."""
    raise NotImplementedError


@instruction("{0} {1} i64.shr_u")
def shifted_down(bits: object, places: int) -> int:
    """Shifts zeros in from the top."""
    raise NotImplementedError
