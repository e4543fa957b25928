"""What can be typed at the prompt, and the loop that reads it."""
