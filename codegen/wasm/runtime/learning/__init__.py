"""The part of the runtime that plays by a small network, and trains it.

A decision is described by *features* of what its seat can see. Each feature has a row of weights.
The rows of the position are summed, those of an option are added to that, and the positive part of
the sum gives the option's *preference*. The position's sum alone gives its *value*.
"""
