"""The Play tab: games in progress, and what each seat's page is told of them."""
