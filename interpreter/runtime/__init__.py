"""What lowered code runs on: state, zones, chance, the loop and views."""
