"""All that a bot's author needs, and nothing of the server: the client, the bots and the arena."""

__version__ = "0.8.0"
