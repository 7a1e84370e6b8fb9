"""The flow of a game as a picture: phases, steps and triggers."""
