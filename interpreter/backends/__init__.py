"""Back ends, which turn the low IR into code that runs. They decide nothing about what it means."""
