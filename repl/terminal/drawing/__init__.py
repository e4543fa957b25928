"""The table as lines of styled text, and the screen that they go to."""
