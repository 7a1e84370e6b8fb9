"""Writing a house rule without typing rules: sentences with slots, which become ordinary text."""
