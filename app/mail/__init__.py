"""Mail to players: confirming an address, recovering a password, and news of their games."""
