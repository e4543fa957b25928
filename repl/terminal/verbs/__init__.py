"""The commands that can be typed at the prompt. Each one's docstring is its help."""
