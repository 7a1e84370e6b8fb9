"""The refusal that any front end can meet."""


class UsageError(Exception):
    """What was asked for makes no sense. The message is for the person who asked."""
