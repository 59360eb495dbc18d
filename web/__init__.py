"""The reference web client: static files, which `app.api.pages` serves."""
