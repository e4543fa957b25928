"""One module for each `bones` command. Slow imports are made inside the command that needs them."""
