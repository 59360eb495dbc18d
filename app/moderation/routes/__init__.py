"""The routes for operators and moderators, and those with which players reach them."""
