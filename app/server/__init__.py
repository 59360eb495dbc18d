"""One process of the server: its features put together, uvicorn, health and the specs."""
