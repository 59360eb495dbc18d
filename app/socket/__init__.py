"""The WebSocket at `/v1/ws`. Like a route, it translates, and decides nothing."""
