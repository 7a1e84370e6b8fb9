"""Boards of every shape, for paper and for the terminal."""
