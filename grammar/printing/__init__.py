"""How a tree becomes text again. `grammar.printer` is the way in."""
