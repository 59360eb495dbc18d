"""The JSON of the API, each shape defined once."""
