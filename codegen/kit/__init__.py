"""The print-and-play kit: every piece, board and mat, laid out to be cut from paper."""
