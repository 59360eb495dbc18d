"""Errors, as RFC 9457 problem documents."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from engine import IllegalMove, Malformed

PROBLEMS: Mapping[str, tuple[int, str]] = {
    "bad_request": (400, "The request is not well-formed HTTP."),
    "unauthenticated": (401, "The token is missing, unknown or ended, or a log-in failed."),
    "not_a_player": (403, "The caller has no seat in this game."),
    "not_the_host": (403, "Only the game's host may do this, and never at a matchmade table."),
    "account_required": (
        403,
        "This, like rated games, is for accounts and not guests.",
    ),
    "removed_from_game": (403, "The host removed the caller from this game."),
    "not_the_organiser": (403, "Only the tournament's organiser may do this."),
    "not_an_entrant": (403, "The caller has not entered this tournament, or may only watch it."),
    "removed_from_tournament": (403, "The organiser removed the caller from this tournament."),
    "banned": (403, "The player is banned. `reason` and `until` say why, and for how long."),
    "muted": (403, "The caller may not chat, or write any name or label, `until` then."),
    "blocked": (403, "A block stands between the caller and a player at this table."),
    "forbidden": (403, "This is for a service key or a moderator, or is beyond a moderator."),
    "scope_too_narrow": (403, "A `play` token cannot do this."),
    "wrong_password": (403, "`current_password` is missing, or is not the account's password."),
    "sign_up_closed": (403, "The site takes no sign-ups, or its code is missing or wrong."),
    "wrong_kind": (403, "This matchmade table or tournament is only for people, or only for bots."),
    "not_found": (404, "There is no such route."),
    "game_not_found": (404, "There is no such game, or it is private."),
    "player_not_found": (404, "There is no such player."),
    "tournament_not_found": (404, "There is no such tournament, or it is private."),
    "token_not_found": (404, "The caller has no such token."),
    "report_not_found": (404, "There is no such report, or it has expired."),
    "webhook_not_found": (404, "There is no such webhook."),
    "analysis_not_found": (404, "No one has asked for this game's analysis."),
    "ruleset_not_found": (404, "There is no such ruleset."),
    "method_not_allowed": (405, "The route does not take this method."),
    "too_slow": (408, "The request's body, or a socket's `auth` message, did not arrive in time."),
    "not_your_turn": (409, "Another seat must act, or the caller has resigned."),
    "stale_move": (409, "`move_number` is not the current one."),
    "game_full": (409, "The game has no free seat."),
    "game_not_playing": (409, "The game has not started, or is over."),
    "game_paused": (409, "The game is paused, and takes no moves `until` then."),
    "cannot_pause": (409, "A tournament's game cannot be paused."),
    "cannot_return": (
        409,
        "The clock did not resign this seat, or the game is rated or a tournament's.",
    ),
    "game_not_waiting": (409, "The game has already started, or was aborted."),
    "game_not_finished": (409, "The game has not been played to its end."),
    "not_enough_players": (409, "Too few are seated or have entered, or the teams are uneven."),
    "rated_game": (409, "A rated game takes no house bots, and its seats cannot be arranged."),
    "rematch_declined": (409, "The others have declined, or the caller has withdrawn two offers."),
    "tournament_full": (409, "The tournament has as many entrants as it takes."),
    "tournament_started": (409, "This can only be done before the tournament starts."),
    "tournament_over": (409, "The tournament has finished, or was cancelled."),
    "entries_closed": (409, "The tournament's last round has been paired."),
    "round_already_begun": (409, "The round with this number has begun already."),
    "round_not_over": (409, "The last round's games have not all ended."),
    "too_many_tournaments": (409, "The caller runs, or is in, as many tournaments as one may."),
    "too_many_adjustments": (409, "The tournament has as many adjustments as one may."),
    "no_mail": (409, "The site cannot send mail, so it takes no address."),
    "not_banned": (409, "This can only be done to a player who is banned."),
    "not_matchmade": (409, "Only a matchmade table is filled up by asking."),
    "too_many_blocks": (409, "The caller has blocked as many players as one may."),
    "too_many_webhooks": (409, "The site has as many webhooks as it may."),
    "too_many_analyses": (409, "The caller has as many analyses waiting as they may."),
    "username_taken": (409, "Another account has this username."),
    "too_many_games": (409, "The caller has as many unfinished games as one player may."),
    "too_many_invitations": (409, "The caller has as many unanswered invitations as one may."),
    "too_many_removals": (
        409,
        "As many have been removed from this table or tournament as may be.",
    ),
    "too_many_watches": (409, "The socket follows as many games as one socket may."),
    "too_large": (413, "The body is over 64 KiB."),
    "invalid_request": (422, "A value is missing, unknown or malformed; `field` names it."),
    "idempotency_key_reused": (422, "The key was first sent with a different body."),
    "invalid_code": (422, "The code from a mail is unknown, has been used, or has expired."),
    "wrong_phase": (422, "The game awaits another type of move."),
    "tile_not_in_hand": (422, "The mover does not hold that tile."),
    "tile_unplayable": (422, "The tile is dead, or would found an eighth chain."),
    "chain_not_available": (422, "The chain is not one of the choices, or not on the board."),
    "too_many_shares": (422, "A purchase is of more than three shares."),
    "not_enough_shares": (422, "The mover or the bank has too few shares."),
    "not_enough_cash": (422, "The mover cannot pay."),
    "odd_trade": (422, "Shares trade two for one."),
    "cannot_end_game": (422, "No chain has 41 tiles, and not all chains are safe."),
    "upgrade_required": (426, "The socket's path was asked for without a WebSocket upgrade."),
    "rate_limited": (429, "Too many requests; wait as `Retry-After` says."),
    "too_many_sockets": (429, "The player or the address has as many sockets open as it may."),
    "must_wait": (429, "The caller has failed to show for rated games, and must wait for another."),
    "internal_error": (500, "A fault in the server. Its log has the request's id."),
    "unavailable": (
        503,
        "The server is busy, or its database is away. A change may or may not have been made.",
    ),
}
"""Each code's HTTP status and meaning."""

# RFC 9110's titles, which Python has only from 3.13.
_RENAMED = {413: "Content Too Large", 422: "Unprocessable Content"}


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a request was refused (RFC 9457)."""

    type: str
    title: str
    status: int
    code: str
    """Stable, for programs to act on."""
    detail: str
    """What went wrong and what to do, for people."""
    field: str | None = None
    """The path to the value at fault, such as `move.tile`."""
    retry_after: int | None = None
    """Seconds to wait before trying again."""
    reason: str | None = None
    """For `banned` and `muted`, a moderator's own words. For a token that has ended, one of
    `logged_out`, `ended_elsewhere`, `password_changed`, `operator`, `replaced` and `deleted`."""
    until: datetime | None = None
    """When a ban, a mute or a pause ends, if it does."""


class Refusal(Exception):
    """A request that the server will not or cannot serve."""

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        field: str | None = None,
        retry_after: int | None = None,
        reason: str | None = None,
        until: datetime | None = None,
    ) -> None:
        super().__init__(detail)
        status = HTTPStatus(PROBLEMS[code][0])
        self.code = code
        title = _RENAMED.get(status, status.phrase)
        self.problem = Problem(
            "about:blank", title, status.value, code, detail, field, retry_after, reason, until
        )

    @classmethod
    def invalid(cls, field: str, reason: str) -> "Refusal":
        return cls.of(Malformed(reason, field))

    @classmethod
    def of(cls, error: Malformed | IllegalMove) -> "Refusal":
        if isinstance(error, IllegalMove):
            return cls(error.code, str(error))
        return cls("invalid_request", str(error), field=error.field or None)
