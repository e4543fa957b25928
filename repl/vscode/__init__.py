"""The extension for VS Code: its sources, and the code that builds and installs it."""
