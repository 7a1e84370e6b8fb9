"""Checking what is in the box. Start reading at `declarations`."""
