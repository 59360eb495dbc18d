"""What an operator can do about players and games."""
