"""Who is at each table, who has left one, and who is asked to one."""
