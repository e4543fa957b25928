"""Plain text that both the commands and the prompt show."""
