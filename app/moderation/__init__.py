"""What an operator or a moderator can do, and the reports and exports of players."""
