"""Warnings and hints. Nothing here changes what some rules mean."""
