"""Organising, entering and following tournaments."""

from dataclasses import replace
from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BeforeValidator

from app.games.routes.parameters import IdempotencyKey
from app.http.body import Body
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer, created, etag_of, large_answer, tagged
from app.http.routing import Answer, Routes, Service
from app.players.auth import Player, Viewer
from app.players.tokens import id_of
from app.runtime.limits import MAX_PAGE
from app.tournaments import examples
from app.tournaments.reader import TournamentReader
from app.tournaments.service import TournamentService
from app.tournaments.store.queries import Search
from boardroom.wire import tournaments as wire
from engine import to_json
from engine.internal import tidy

routes = Routes(
    "tournaments", "Rounds of games that the server pairs and scores.", "/v1/tournaments"
)

TOURNAMENT = Answer(wire.Tournament, examples.tournament)
_HIDDEN = ("tournament_not_found",)
_ORGANISING = (*_HIDDEN, "not_the_organiser", "tournament_over")
_CSV_HEADERS = {
    "Cache-Control": "private, no-cache",
    "Content-Disposition": 'attachment; filename="standings.csv"',
}

Invite = Annotated[
    str | None,
    Query(description="A private tournament's `invite` or `watch_invite`, for an outsider."),
]


@routes.post(
    "",
    "createTournament",
    replace(TOURNAMENT, status=201, headers=("Location",)),
    problems=["account_required", "muted", "too_many_tournaments", "idempotency_key_reused"],
    example=examples.NEW_TOURNAMENT,
)
async def create_a_tournament(
    request: Request,
    tournaments: Service[TournamentService],
    caller: Player,
    wanted: Body[wire.NewTournament],
    key: IdempotencyKey = None,
) -> Response:
    """The caller, who needs an account, is its organiser. They play only if they enter it."""
    made = await tournaments.create(caller, wanted, key)
    return created(request, made, f"/v1/tournaments/{made.id}")


@routes.get("", "listTournaments", Answer(wire.TournamentPage, examples.page))
async def list_tournaments(
    request: Request,
    reader: Service[TournamentReader],
    viewer: Viewer,
    status: Annotated[wire.TournamentStatus | None, BeforeValidator(tidy), Query()] = None,
    player: Annotated[
        str | None, Query(description="An organiser's or an entrant's id, or `me`.")
    ] = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Response:
    """Public tournaments, newest first. With `player=me`, also the caller's private ones."""
    search = Search(limit, status, tidy(player), cursor)
    return large_answer(request, await reader.page(search, id_of(viewer)))


@routes.get(
    "/{tournament_id}", "getTournament", replace(TOURNAMENT, headers=("ETag",)), problems=_HIDDEN
)
async def read_a_tournament(
    tournament_id: str,
    request: Request,
    reader: Service[TournamentReader],
    viewer: Viewer,
    invite: Invite = None,
) -> Response:
    """To follow one, ask every few seconds, and read its standings again when this has changed."""
    tournament = await reader.visible(tournament_id, id_of(viewer), invite)
    body = to_json(await reader.shown(tournament, id_of(viewer)))
    return tagged(request, etag_of(body), lambda: body)


@routes.patch(
    "/{tournament_id}",
    "updateTournament",
    TOURNAMENT,
    problems=[*_ORGANISING, "tournament_started", "muted"],
    example={"description": "We meet in the back room."},
)
async def change_a_tournament(
    tournament_id: str,
    tournaments: Service[TournamentService],
    caller: Player,
    wanted: Body[wire.TournamentUpdate],
    invite: Invite = None,
) -> Response:
    """As the organiser, change its text or, before the start, its time."""
    return answer(await tournaments.update(caller, tournament_id, wanted, invite))


@routes.post(
    "/{tournament_id}/enter",
    "enterTournament",
    TOURNAMENT,
    problems=[
        *(*_HIDDEN, "not_an_entrant", "removed_from_tournament", "account_required", "wrong_kind"),
        *("tournament_full", "tournament_over", "entries_closed", "too_many_tournaments"),
    ],
)
async def enter_a_tournament(
    tournament_id: str,
    tournaments: Service[TournamentService],
    caller: Player,
    invite: Invite = None,
) -> Response:
    """Agree to be seated in each round that has yet to be paired. Asking again changes nothing."""
    return answer(await tournaments.enter(caller, tournament_id, invite))


@routes.post(
    "/{tournament_id}/withdraw",
    "withdrawFromTournament",
    TOURNAMENT,
    problems=[*_HIDDEN, "not_an_entrant", "tournament_over"],
)
async def withdraw_from_a_tournament(
    tournament_id: str,
    tournaments: Service[TournamentService],
    caller: Player,
    invite: Invite = None,
) -> Response:
    """Sit out the rounds that have yet to be paired. Points stay, and a game in play goes on."""
    return answer(await tournaments.withdraw(caller, tournament_id, invite))


@routes.post(
    "/{tournament_id}/start",
    "startTournament",
    TOURNAMENT,
    problems=[*_ORGANISING, "tournament_started", "not_enough_players"],
)
async def start_a_tournament(
    tournament_id: str,
    tournaments: Service[TournamentService],
    caller: Player,
    invite: Invite = None,
) -> Response:
    """As the organiser, start the first round now. A large one may begin just after the answer."""
    return answer(await tournaments.start(caller, tournament_id, invite))


@routes.post("/{tournament_id}/cancel", "cancelTournament", TOURNAMENT, problems=_ORGANISING)
async def cancel_a_tournament(
    tournament_id: str,
    tournaments: Service[TournamentService],
    caller: Player,
    invite: Invite = None,
) -> Response:
    """As the organiser, end it with no result. Games in play go on."""
    return answer(await tournaments.cancel(caller, tournament_id, invite))


@routes.delete(
    "/{tournament_id}/entrants/{player_id}",
    "removeEntrant",
    TOURNAMENT,
    problems=[*_ORGANISING, "player_not_found", "too_many_removals"],
)
async def remove_an_entrant(
    tournament_id: str,
    player_id: str,
    tournaments: Service[TournamentService],
    caller: Player,
    invite: Invite = None,
) -> Response:
    """As the organiser, remove someone for good. They rank last, and any seat of theirs is
    resigned, unless it is in a rated game against the organiser."""
    return answer(await tournaments.remove(caller, tournament_id, tidy(player_id), invite))


@routes.post(
    "/{tournament_id}/rounds",
    "startRound",
    TOURNAMENT,
    problems=[*_ORGANISING, "round_already_begun", "round_not_over", "not_enough_players"],
    example={"number": 2},
)
async def start_a_round(
    tournament_id: str,
    tournaments: Service[TournamentService],
    caller: Player,
    wanted: Body[wire.NewRound],
    invite: Invite = None,
) -> Response:
    """As the organiser, start the next round now, paired by the server or seated by hand."""
    return answer(await tournaments.start_round(caller, tournament_id, wanted, invite))


@routes.post(
    "/{tournament_id}/adjustments",
    "adjustPoints",
    TOURNAMENT,
    problems=[
        *(*_ORGANISING, "player_not_found", "muted"),
        *("too_many_adjustments", "idempotency_key_reused"),
    ],
    example=examples.NEW_ADJUSTMENT,
)
async def adjust_points(
    tournament_id: str,
    tournaments: Service[TournamentService],
    caller: Player,
    wanted: Body[wire.NewAdjustment],
    key: IdempotencyKey = None,
    invite: Invite = None,
) -> Response:
    """As the organiser, give or take points, even after the end. It is shown in `adjustments`."""
    return answer(await tournaments.adjust(caller, tournament_id, wanted, key, invite))


@routes.get(
    "/{tournament_id}/rounds", "listRounds", Answer(wire.Rounds, examples.rounds), problems=_HIDDEN
)
async def list_rounds(
    tournament_id: str,
    request: Request,
    reader: Service[TournamentReader],
    viewer: Viewer,
    invite: Invite = None,
    number: Annotated[int | None, Query(ge=1, description="Only this round.")] = None,
) -> Response:
    """Who sits where, and with what result. A round is listed once all its games exist."""
    tournament = await reader.visible(tournament_id, id_of(viewer), invite)
    return large_answer(request, await reader.rounds(tournament, number))


@routes.get(
    "/{tournament_id}/standings",
    "getStandings",
    Answer(wire.StandingsPage, examples.standings),
    problems=_HIDDEN,
)
async def read_the_standings(
    tournament_id: str,
    request: Request,
    reader: Service[TournamentReader],
    viewer: Viewer,
    invite: Invite = None,
    cursor: Cursor = None,
    limit: Limit = MAX_PAGE,
) -> Response:
    """Finalists rank by the final. The rest rank by points, then wins, then `cash_share`."""
    tournament = await reader.visible(tournament_id, id_of(viewer), invite)
    return large_answer(request, await reader.standings(tournament, id_of(viewer), cursor, limit))


@routes.get(
    "/{tournament_id}/standings.csv",
    "getStandingsCsv",
    Answer(bytes, description="The standings.", media_types=("text/csv",)),
    problems=_HIDDEN,
)
async def download_the_standings(
    tournament_id: str, reader: Service[TournamentReader], viewer: Viewer, invite: Invite = None
) -> Response:
    """Every entrant. A name that does not begin with a letter gets an apostrophe, to stay text."""
    tournament = await reader.visible(tournament_id, id_of(viewer), invite)
    return Response(await reader.standings_as_csv(tournament), 200, _CSV_HEADERS, "text/csv")
