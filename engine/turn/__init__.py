"""A turn's steps. `apply` is the way in, and `order` says which step follows which."""
