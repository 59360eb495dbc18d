"""Passing each change to the sockets and long polls that follow its game."""
