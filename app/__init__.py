"""The server. Nothing in this package is public."""
