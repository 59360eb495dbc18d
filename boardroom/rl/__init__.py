"""An environment for training bots. It needs the extra `rl`."""
