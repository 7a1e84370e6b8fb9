"""A game in progress, as the terminal and the workbench share it."""
