"""A cache of parsed files and other slow results, in the user's cache folder.

Every key includes a digest of this package's source, so an entry from another version is never read. Every entry starts
with a checksum, so a damaged one is ignored. If the folder cannot be used, the work is done again.
"""

import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import attrs
from platformdirs import user_cache_path

MAX_BYTES = 64 * 2**20
MAX_ENTRIES = 500
_DIGEST_SIZE = sha256().digest_size


def key(*parts: str) -> str:
    digest = sha256(_code_digest())
    for part in parts:
        digest.update(sha256(part.encode("utf-8", "surrogatepass")).digest())
    return digest.hexdigest()


def read(key: str) -> bytes | None:
    try:
        path = _folder() / key
        saved = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        path.touch()  # `_trim` evicts the least recently used entries first
    data = saved[_DIGEST_SIZE:]
    return data if saved[:_DIGEST_SIZE] == _checksum(key, data) else None


def holds(key: str) -> bool:
    """Whether there is an entry, which may yet prove to be damaged."""
    with suppress(OSError):
        return (_folder() / key).exists()
    return False


def write(key: str, data: bytes) -> None:
    with suppress(OSError):
        folder = _folder()
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            file.write(_checksum(key, data) + data)
        os.replace(file.name, folder / key)
        _trim(folder)


def _checksum(key: str, data: bytes) -> bytes:
    return sha256(key.encode() + data).digest()


def _folder() -> Path:
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    home = Path(chosen, "rulebones") if os.path.isabs(chosen) else user_cache_path("rulebones", appauthor=False)
    folder = home / "parsed"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Entries are pickles, so they are trusted only where nobody else can have put them.
    if sys.platform != "win32" and ((status := folder.stat()).st_uid != os.getuid() or status.st_mode & 0o022):
        raise PermissionError(folder)
    return folder


def _trim(folder: Path) -> None:
    entries = sorted(((path.stat(), path) for path in folder.iterdir()), key=lambda entry: -entry[0].st_mtime_ns)
    size = 0
    for count, (status, path) in enumerate(entries, 1):
        size += status.st_size
        if size > MAX_BYTES or count > MAX_ENTRIES:
            path.unlink(missing_ok=True)


@cache
def _code_digest() -> bytes:
    package = Path(__file__).parent
    digest = sha256(f"{sys.version} {attrs.__version__}".encode())
    for path in sorted([*package.rglob("*.py"), *package.glob("*.lark")]):
        digest.update(path.read_bytes())
    return digest.digest()
