"""What every route shares: how it is declared, and its body, answer and errors."""
