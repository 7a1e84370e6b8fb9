"""What the two engines have in common, and the interpreter as one of them."""
