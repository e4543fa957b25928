"""A designer's questions of balance: which card is too strong, what number is fair, and who wins at best play."""
