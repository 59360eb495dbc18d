"""What leaves the server: games and events, without the secrets that a viewer may not know."""
