"""A program that reads an xlsx or ods file from its input, and writes its sheets, or why it cannot, as JSON.

It runs in a process of its own, under a cap on memory. The library lays a sheet out whole, so a file of a few hundred
bytes with a cell in the far corner asks for hundreds of gigabytes, and a failure to allocate cannot be caught.
"""

import io
import json
import re
import sys
import zipfile
from contextlib import suppress

MEGABYTE = 1024 * 1024
MOST_MEMORY = 600 * MEGABYTE
MOST_UNPACKED = 100 * MEGABYTE
MOST_TEXT = 10 * MEGABYTE
MOST_AREA = 5_000_000

_ERROR_CELL = re.compile(rb'(<(?:x:)?c [^<>]{0,80})t="e"')

Sheet = tuple[str, list[tuple[int, list[str]]]]


def main() -> None:
    _cap_memory()
    _answer(f"opening this workbook goes past the limit of {MOST_MEMORY // MEGABYTE} MB of memory")
    try:
        _answer(_read(sys.stdin.buffer.read()))
    except MemoryError:
        raise
    except BaseException:  # A panic in the library is no Exception.
        _answer(f"this workbook is damaged, locked with a password, or spread past the limit of {MOST_AREA:,} cells")


def _answer(answer: str | list[Sheet]) -> None:
    sys.stdout.write(json.dumps(answer) + "\n")
    sys.stdout.flush()


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # There is a lower cap already, or the system has none.
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))


def _read(data: bytes) -> str | list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
        return f"this workbook unpacks to more than the limit of {MOST_UNPACKED // MEGABYTE} MB"
    workbook = CalamineWorkbook.from_filelike(_repacked(archive))
    sheets: list[Sheet] = []
    area = text = 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        last_row, last_column = sheet.end or (0, 0)
        area += (last_row + 1) * (last_column + 1)
        if area > MOST_AREA:
            return f"this workbook spreads over more than the limit of {MOST_AREA:,} cells, counting blank ones"
        rows = [[_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
        text += sum(len(cell) for row in rows for cell in row)
        if text > MOST_TEXT:
            return f"this workbook holds more than the limit of {MOST_TEXT // MEGABYTE} MB of text"
        sheets.append((about.name, [(number, row) for number, row in enumerate(rows, 1) if any(map(str.strip, row))]))
    return sheets


def _repacked(archive: zipfile.ZipFile) -> io.BytesIO:
    """The archive with no part longer than it claims, and with errors such as #REF! as text, not read as blanks."""
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as copy:
        for part in archive.infolist():
            with archive.open(part) as file:
                copy.writestr(part.filename, _ERROR_CELL.sub(rb'\1t="str"', file.read(part.file_size)))
    result.seek(0)
    return result


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Spreadsheets show 15 digits, so a formula that gives 2.9999999999999996 reads 3 to its author.
        return str(int(value)) if value.is_integer() and abs(value) < 2**63 else f"{value:.15g}"
    return str(value)


if __name__ == "__main__":
    main()
