"""The jobs of `bones cards`, which treat each draw and each random choice of a card as a randomised trial."""
