"""Reads a spreadsheet, as people save them, into a table."""

import re
import unicodedata


def column_key(text: str) -> str:
    """What a header or a field's name comes to when case and spacing are ignored: "Max HP" gives `max_hp`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")
