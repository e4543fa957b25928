"""Text to tree: the grammar, the nodes, spreadsheets and diagnostics."""
