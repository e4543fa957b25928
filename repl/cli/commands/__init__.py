"""One module for each `bones` command. What is slow to import is imported inside the command that needs it."""
