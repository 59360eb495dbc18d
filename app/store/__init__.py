"""Tables and queries, the batching writer and the listener: the only SQL."""
