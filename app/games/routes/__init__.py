"""The HTTP routes about games, a module for each tag in the API's docs."""
