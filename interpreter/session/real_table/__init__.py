"""Play beside a real table, whose dice and cards take the place of the computer's."""
