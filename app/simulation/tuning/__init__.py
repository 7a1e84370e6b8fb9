"""What `tune` does: finding the numbers that best meet a designer's aims."""
