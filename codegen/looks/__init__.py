"""How pieces and boards look, the same for paper and for the screen."""
