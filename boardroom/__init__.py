"""What a client or a bot author imports."""
