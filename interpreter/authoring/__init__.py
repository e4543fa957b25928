"""Help with writing a rulebook: what `bones check`, `bones new` and an editor need to know of it."""
