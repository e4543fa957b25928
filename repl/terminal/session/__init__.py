"""A game at the prompt: its past, its seats, its autosave, and what is typed."""
