"""What one seat sees and knows, and the states that would fit that knowledge."""
