"""Tournaments, their entrants, each round's seats, and adjustments."""

import sqlalchemy as sa

from app.db.schema.base import Id, metadata, partial_index

tournaments = sa.Table(
    "tournaments",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("organiser", Id, nullable=False),
    sa.Column("visibility", sa.Text, nullable=False),
    sa.Column("setup", sa.Text, nullable=False),  # what never changes
    sa.Column("request_key", Id),  # makes a repeated request find the same tournament
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("description", sa.Text),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("cancel_reason", sa.Text),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("changed_at", sa.BigInteger, nullable=False),
    sa.Column("starts_at", sa.BigInteger),
    sa.Column("break_seconds", sa.Integer),
    sa.Column("called", sa.Integer, nullable=False),  # the last round whose entrants are settled
    sa.Column("called_at", sa.BigInteger),
    sa.Column("round", sa.Integer, nullable=False),  # the last round whose games all exist
    sa.Column("break_since", sa.BigInteger),  # null unless it is between rounds
    sa.Index("tournaments_by_age", "visibility", "id"),
    sa.Index("tournaments_by_status", "visibility", "status", "id"),
    sa.Index("tournaments_by_organiser", "organiser", "id"),
    partial_index(
        "tournaments_by_request_key", "request_key", where="request_key IS NOT NULL", unique=True
    ),
)

entrants = sa.Table(
    "entrants",
    metadata,
    sa.Column("tournament_id", Id, sa.ForeignKey("tournaments.id"), primary_key=True),
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("status", sa.Text, nullable=False),  # entered, withdrawn, no_show or removed
    sa.Column("entered_at", sa.BigInteger, nullable=False),  # the first time
    sa.Column("called", sa.Integer, nullable=False),  # the last round that they were called to
    sa.Index("entrants_by_player", "player_id", "tournament_id"),
)

# The pairings, and a copy of each game's outcome, so that standings outlast the games.
round_seats = sa.Table(
    "round_seats",
    metadata,
    sa.Column("tournament_id", Id, sa.ForeignKey("tournaments.id"), primary_key=True),
    sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("player_id", Id, primary_key=True),
    sa.Column("position", sa.Integer, nullable=False),  # in the round: by table, and then by seat
    sa.Column("game_id", Id),  # null for a bye; chosen before the game is made
    sa.Column("no_show", sa.Boolean, nullable=False),  # its player has been withdrawn for that
    sa.Column("is_over", sa.Boolean, nullable=False),
    sa.Column("rank", sa.Integer),  # this and the next two are null unless the game finished
    sa.Column("cash", sa.Integer),
    sa.Column("resigned", sa.Boolean),
    sa.Index("round_seats_by_game", "game_id"),
)

adjustments = sa.Table(
    "adjustments",
    metadata,
    sa.Column("tournament_id", Id, sa.ForeignKey("tournaments.id"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("player_id", Id, nullable=False),
    sa.Column("points", sa.Integer, nullable=False),  # in hundredths
    sa.Column("reason", sa.Text),  # null once it is erased
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Column("request_key", Id),
    sa.Column("request_digest", sa.Text),
)

UNFINISHED = ("open", "playing")
