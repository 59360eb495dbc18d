"""What a receiver is told. Only the fields named here leave the server."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, Self, get_args

from app.runtime.clock import Millis, as_datetime
from boardroom.wire import webhooks as wire

_TOPICS = get_args(wire.Topic)
_KINDS: dict[str, Any] = {
    **dict.fromkeys(("at", "move_number", "round"), int),
    **dict.fromkeys(("game", "player", "tournament"), str | None),
}


class Occurrence(NamedTuple):
    """A notification, as its job holds it."""

    type: wire.Topic
    at: Millis
    facts: Mapping[str, Any]

    @classmethod
    def load(cls, text: str | None) -> Self:
        """Raises unless the text has all that its news needs."""
        facts = json.loads(text or "")
        occurrence = cls(facts["type"], facts["at"], facts)
        mistyped = (key for key, kind in _KINDS.items() if not isinstance(facts.get(key), kind))
        if occurrence.type not in _TOPICS or facts.keys() & mistyped:
            raise ValueError
        occurrence.news(None)
        return occurrence

    @property
    def addressee(self) -> str | None:
        """The player who is wanted at a table."""
        wanted = self.type in ("turn.started", "invitation.created")
        return self.facts["player"] if wanted else None

    def news(self, subject: str | None) -> wire.News:
        facts, when = self.facts, as_datetime(self.at)
        match self.type:
            case "turn.started":
                turn = wire.AboutTurn(facts["game"], facts["player"], subject, facts["move_number"])
                return wire.TurnNews(self.type, when, turn)
            case "invitation.created":
                seat = wire.AboutInvitation(facts["game"], facts["player"], subject)
                return wire.InvitationNews(self.type, when, seat)
            case "report.created":
                report = wire.AboutReport(facts["report"], facts["player"], facts["game"])
                return wire.ReportNews(self.type, when, report)
            case "tournament.round_started" | "tournament.finished" | "tournament.cancelled":
                tournament = wire.AboutTournament(facts["tournament"], facts["round"])
                return wire.TournamentNews(self.type, when, tournament)
            case _:
                return wire.GameNews(self.type, when, wire.AboutGame(facts["game"]))
