"""Pictures of the board, for posting in a chat."""
