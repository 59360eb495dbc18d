"""Players, reports and the log, for the examples in the API's docs."""

from dataclasses import asdict
from datetime import timedelta

from app.moderation.reports import KEPT_DAYS
from app.players.examples import ADA, BOT, MOMENT, TOKEN, profile
from boardroom.wire import moderation as wire

_GAME, _REPORT = "019b7ff8c840e1f2a3b4c5d6", "1886fd1c2a6b90004be07c13"
_LINE = wire.ChatLine(_GAME, 41, BOT.id, BOT.name, "Buy coins at my shop")

NEW_IDENTITY = {"subject": "discord:123", "name": ADA.name}
BAN = {"reason": "Advertising in the chat", "seconds": 86400}
NEW_REPORT = {"player": BOT.id, "reason": "Advertising in the chat", "game": _GAME}


def identity() -> wire.Identity:
    return wire.Identity(profile(), TOKEN)


def player() -> wire.PlayerDetails:
    return wire.PlayerDetails(
        **asdict(profile()),
        username="ada",
        subject=None,
        standing="active",
        moderator=False,
        created_at=MOMENT,
    )


def players() -> wire.PlayerPage:
    return wire.PlayerPage((player(),), None)


def password() -> wire.NewPassword:
    return wire.NewPassword("EXAMPLE-PASSWORD")


def chat() -> wire.ChatPage:
    return wire.ChatPage((_LINE,), None)


def report() -> wire.Report:
    return wire.Report(_REPORT, BOT.id, _GAME, NEW_REPORT["reason"], "open", MOMENT)


def report_details() -> wire.ReportDetails:
    return wire.ReportDetails(
        **asdict(report()),
        reporter=ADA.id,
        reporter_name=ADA.name,
        name=BOT.name,
        lines=(_LINE,),
        expires_at=MOMENT + timedelta(days=KEPT_DAYS),
    )


def reports() -> wire.ReportPage:
    return wire.ReportPage((report_details(),), None)


def log() -> wire.LogPage:
    entry = wire.LogEntry(
        "1886fd2a0c3d480091d6e5a2", MOMENT, "moderator", ADA.id, "ban", BOT.id, ADA.name, BOT.name
    )
    return wire.LogPage((entry,), None)


def export() -> wire.Export:
    return wire.Export(player(), (BOT,), (report(),), (), (), ())
