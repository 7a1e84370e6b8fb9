"""Checking the bodies of rules, and writing the nodes of each instruction."""
