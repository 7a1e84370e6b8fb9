"""Values and decisions as one seat may name and read them."""
