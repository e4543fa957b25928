"""The command line, the prompt and the drawing. Only this package prints."""
