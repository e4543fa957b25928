"""A hash table in the store, which gives each different key one record. Keys are compared in full."""

from typing import Final

from attrs import define

from ...generator import Bits, scramble
from ..store import Store, load, save
from .records import REGISTERS, USED

_ADDRESS_BITS: Final = 32
_ADDRESS: Final = (1 << _ADDRESS_BITS) - 1
MOST_WORDS: Final = 1 << _ADDRESS_BITS
_FEWEST_SLOTS: Final = 256


@define(eq=False)
class Table:
    """Each slot holds 30 bits of a key's hash, above the address of its record."""

    store: Store
    limit: int
    """The first address that may not be used."""
    top: int = REGISTERS
    slots: int = 0
    size: int = 0
    count: int = 0
    is_full: bool = False
    is_new: bool = False
    """Whether the last call of `record` made one."""

    def allocate(self, words: int) -> int:
        """Gives 0 once the store is full."""
        if self.is_full or self.top + words > self.limit:
            self.is_full = True
            return 0
        self.top += words
        save(self.store, USED, self.top)
        return self.top - words

    def record(self, key: list[int], fields: int) -> int:
        """The address of the key's record, which is made with room for so many fields if there is none. 0 if full."""
        self.is_new = False
        if 3 * self.count >= 2 * self.size:
            self._grow()
        if self.is_full:
            return 0
        store, mask, hashed = self.store, self.size - 1, _hash_of(key)
        slot = hashed & mask
        while entry := load(store, self.slots + slot):
            if entry >> _ADDRESS_BITS == hashed and self._holds(entry & _ADDRESS, key):
                return entry & _ADDRESS
            slot = slot + 1 & mask
        start = self.allocate(fields + 1 + len(key))
        if not start:
            return 0
        address = start + fields
        save(store, address, len(key))
        for place, word in enumerate(key):
            save(store, address + 1 + place, word)
        save(store, self.slots + slot, hashed * MOST_WORDS + address)
        self.count += 1
        self.is_new = True
        return address

    def _holds(self, address: int, key: list[int]) -> bool:
        store = self.store
        if load(store, address) != len(key):
            return False
        for word in key:
            address += 1
            if load(store, address) != word:
                return False
        return True

    def _grow(self) -> None:
        store, size = self.store, max(_FEWEST_SLOTS, 2 * self.size)
        slots = self.allocate(size)
        if not slots:
            return
        for old in range(self.slots, self.slots + self.size):
            if entry := load(store, old):
                slot = entry >> _ADDRESS_BITS & size - 1
                while load(store, slots + slot):
                    slot = slot + 1 & size - 1
                save(store, slots + slot, entry)
        self.slots, self.size = slots, size


def key_at(store: Store, address: int) -> list[int]:
    return [load(store, address + 1 + place) for place in range(load(store, address))]


def _hash_of(key: list[int]) -> int:
    hashed: Bits = 0
    for word in key:
        hashed = scramble(hashed ^ word)
    return hashed >> 34
