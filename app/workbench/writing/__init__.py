"""The Write tab, but for its builder: checking, the editor's help, the manual and search."""
