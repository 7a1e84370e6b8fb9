"""Worlds that a seat cannot tell from the real one.

A world is a whole history, found from the seat's `Evidence` alone: the hidden chance and hidden
answers are drawn afresh, and changed until a replay shows the seat all that it really saw. So no
state or `let` can carry a true secret, and whatever can be deduced from play holds by itself.
"""
