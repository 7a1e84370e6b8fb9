"""Typing formulas, and the settings and defines that name them."""
