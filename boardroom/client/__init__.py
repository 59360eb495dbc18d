"""The SDK: a typed client for the API, and a runner that puts a bot online."""
