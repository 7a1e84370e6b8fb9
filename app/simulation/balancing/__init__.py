"""What `balance` finds: what each piece and option is worth, luck and skill, and a game's shape."""
