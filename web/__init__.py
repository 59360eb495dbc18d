"""The reference web client: static files, which `app.server.web_client` serves."""
