"""What happens at a table: seating, play, deadlines and news."""
