"""Tools for writing a rulebook, which serve `bones check`, `bones new` and the language server."""
