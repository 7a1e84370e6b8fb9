"""A seat's view, arranged for the page to draw. It is built from that view, and holds no more."""
