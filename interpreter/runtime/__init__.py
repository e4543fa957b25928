"""What generated code runs on: the state of a game, zones, chance, secrets, decisions and the main loop."""
