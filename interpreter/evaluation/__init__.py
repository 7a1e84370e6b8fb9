"""Expressions as closures: `evaluator`, and its operations by what they work on."""
