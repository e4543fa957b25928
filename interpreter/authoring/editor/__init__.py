"""What an editor asks about a rulebook. Lines and characters count from 1, as they do in spans."""
