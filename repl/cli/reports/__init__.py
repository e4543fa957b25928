"""How the commands draw what they found."""
