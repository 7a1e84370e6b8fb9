"""Drawings in SVG and in text."""
