"""Identity and ratings."""
