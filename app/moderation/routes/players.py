"""Finding players and acting on them. Where a path takes a player's id, a username will do."""

from typing import Annotated

from fastapi import Query, Response

from app.http.body import Body, OptionalBody
from app.http.paging import DEFAULT_PAGE, Cursor, Limit
from app.http.responses import answer, download, secret
from app.http.routing import NO_CONTENT, Answer, Routes, Service
from app.moderation import examples
from app.moderation.backends import Backends
from app.moderation.directory import Directory
from app.moderation.exports import Exports
from app.moderation.players import PlayerModeration
from app.moderation.store.people import PlayerSearch
from app.players.auth import Operator, Staff
from boardroom.wire import moderation as wire

routes = Routes("admin players", "Players, for a service key or a moderator.", "/v1/admin")

Text = Annotated[
    str | None,
    Query(description="Part of a name or a username, a whole id or, for a key, a whole subject."),
]
Banned = Annotated[bool, Query(description="Only those who are banned, even if since deleted.")]
Moderators = Annotated[bool, Query(description="Only moderators.")]

_ONE = "/players/{player_id}"
_PLAYER = Answer(wire.PlayerDetails, examples.player)
_MISSING = ["player_not_found"]


@routes.post(
    "/identities",
    "signInIdentity",
    Answer(wire.Identity, examples.identity),
    problems=["banned"],
    example=examples.NEW_IDENTITY,
)
async def sign_in_one_of_your_users(
    backends: Service[Backends], admin: Operator, identity: Body[wire.NewIdentity]
) -> Response:
    """Get a new `play` token for a subject's account, which is made the first time."""
    return secret(await backends.sign_in(admin, identity), 200)


@routes.get("/players", "findPlayers", Answer(wire.PlayerPage, examples.players))
async def find_players(
    directory: Service[Directory],
    admin: Staff,
    search: Text = None,
    banned: Banned = False,
    moderators: Moderators = False,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Response:
    """Guests and accounts, banned ones too."""
    wanted = PlayerSearch(search or "", banned, moderators)
    return answer(await directory.search(admin, wanted, cursor, limit))


@routes.get(_ONE, "getPlayerDetails", _PLAYER, problems=_MISSING)
async def read_a_player(player_id: str, directory: Service[Directory], admin: Staff) -> Response:
    """One player, by id or by username."""
    return answer(await directory.find(admin, player_id))


@routes.patch(_ONE, "renamePlayer", _PLAYER, problems=_MISSING, example={"name": "ada"})
async def rename_a_player(
    player_id: str, players: Service[PlayerModeration], admin: Staff, new: Body[wire.Rename]
) -> Response:
    """Change the name that others see, in old games too."""
    return answer(await players.rename(admin, player_id, new.name))


@routes.post(_ONE + "/ban", "banPlayer", _PLAYER, problems=_MISSING, example=examples.BAN)
async def ban_a_player(
    player_id: str, players: Service[PlayerModeration], admin: Staff, ban: OptionalBody[wire.Ban]
) -> Response:
    """Resign their games, and refuse their tokens and log-ins. Ask again to erase later."""
    return answer(await players.ban(admin, player_id, ban))


@routes.post(_ONE + "/mute", "mutePlayer", _PLAYER, problems=_MISSING, example=examples.BAN)
async def mute_a_player(
    player_id: str, players: Service[PlayerModeration], admin: Staff, mute: OptionalBody[wire.Mute]
) -> Response:
    """Stop their chat, labels and changes of name. They play on."""
    return answer(await players.mute(admin, player_id, mute))


@routes.post(_ONE + "/unmute", "unmutePlayer", _PLAYER, problems=_MISSING)
async def unmute_a_player(
    player_id: str, players: Service[PlayerModeration], admin: Staff
) -> Response:
    """Lift a mute, if there is one."""
    return answer(await players.unmute(admin, player_id))


@routes.post(
    _ONE + "/refund",
    "refundOpponents",
    Answer(wire.Refund, lambda: wire.Refund(games=7, points=212, taken=340)),
    problems=[*_MISSING, "not_banned"],
)
async def refund_a_cheats_opponents(
    player_id: str, players: Service[PlayerModeration], admin: Staff
) -> Response:
    """Give back, once, all the rating that others lost in games with this banned player.

    The player's own rating goes down to that of a new account, if it is higher.
    """
    return answer(await players.refund(admin, player_id))


@routes.post(_ONE + "/unban", "unbanPlayer", _PLAYER, problems=_MISSING)
async def unban_a_player(
    player_id: str, players: Service[PlayerModeration], admin: Staff
) -> Response:
    """Let a player's tokens and log-ins work again. What was erased or resigned stays so.

    For a player who was deleted while banned, this frees their username or subject.
    """
    return answer(await players.unban(admin, player_id))


@routes.get(
    _ONE + "/export", "exportPlayer", Answer(wire.Export, examples.export), problems=_MISSING
)
async def export_a_player(player_id: str, exports: Service[Exports], admin: Staff) -> Response:
    """What they would get from `/v1/me/export`, but with games as a spectator sees them."""
    return download(await exports.of(admin, player_id), "boardroom-export.json")


@routes.delete(_ONE, "deletePlayer", NO_CONTENT, problems=_MISSING)
async def delete_a_player(
    player_id: str, players: Service[PlayerModeration], admin: Operator
) -> Response:
    """As if they had deleted themselves. A banned player's username or subject stays barred."""
    await players.delete(admin, player_id)
    return Response(status_code=204)


@routes.delete(_ONE + "/tokens", "endPlayerTokens", NO_CONTENT, problems=_MISSING)
async def end_all_of_their_tokens(
    player_id: str, players: Service[PlayerModeration], admin: Operator
) -> Response:
    """Sign a player out everywhere. A guest has no way back in."""
    await players.end_tokens(admin, player_id)
    return Response(status_code=204)


@routes.post(
    _ONE + "/reset-password",
    "resetPassword",
    Answer(wire.NewPassword, examples.password),
    problems=[*_MISSING, "account_required"],
)
async def reset_a_password(
    player_id: str, players: Service[PlayerModeration], admin: Operator
) -> Response:
    """Give an account a random password, end its tokens, and remove its e-mail address."""
    return secret(wire.NewPassword(await players.reset_password(admin, player_id)), 200)
