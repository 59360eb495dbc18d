"""`boardroom bot`."""

import asyncio
import logging
import re
import signal
from collections.abc import Coroutine
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from boardroom.errors import CannotRun
from boardroom.wire.games import MAX_COUNT, MAX_MOVE_SECONDS
from boardroom.wire.presence import Terms, checked_terms
from boardroom.wire.text import MAX_NAME
from engine import Malformed
from engine.internal import DEFAULT_RULESET, MAX_PLAYERS, MIN_PLAYERS, tidy

_TERMS_PANEL = "The invitations to take, with --accept"


def _finding(metavar: str, about: str, **more: Any) -> Any:
    panel = "Finding games, without --game"
    return typer.Option(metavar=metavar, help=about, rich_help_panel=panel, **more)


def _term(name: str, about: str, least: int, most: int = MAX_MOVE_SECONDS) -> Any:
    """The option for the field of `Terms` that has this name."""
    return typer.Option(
        metavar="N",
        help=about,
        min=least,
        max=most,
        show_default=str(getattr(Terms(), name) or "a fifth of --at-once"),
        rich_help_panel=_TERMS_PANEL,
    )


def bot(
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help="A house bot, FILE.py:FUNCTION or exec:COMMAND.")
    ],
    url: Annotated[str, typer.Option("--url", metavar="URL", help="The server's address.")],
    game: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Play this game, by id or link, and stop. May repeat."),
    ] = None,
    tournament: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Enter this tournament, by id or link, and play it out."),
    ] = None,
    invite: Annotated[
        str | None, typer.Option(metavar="CODE", help="For a private --game or --tournament.")
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The name that others see. Each has its own token."),
    ] = None,
    token_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep the token here, as a line of `URL TOKEN`."),
    ] = None,
    sign_up_code: Annotated[
        str | None,
        typer.Option(
            metavar="CODE", envvar="BOARDROOM_SIGN_UP_CODE", help="For a site that asks for one."
        ),
    ] = None,
    rated: Annotated[
        bool, typer.Option("--rated", help="Play rated games, as an account that this makes.")
    ] = False,
    accept: Annotated[
        bool, typer.Option("--accept", help="Take invitations to timed games, and seek no games.")
    ] = False,
    opponents: Annotated[
        str | None, _finding("KIND", "Be matched with any, humans or bots.", show_default="any")
    ] = None,
    against: Annotated[
        list[str] | None,
        _finding("BOTS", "Play these house bots, such as steady,shark, instead of matchmaking."),
    ] = None,
    seats: Annotated[
        int | None,
        _finding(
            "N",
            "Seats at each table.",
            min=MIN_PLAYERS,
            max=MAX_PLAYERS,
            show_default="4, or 2 if rated",
        ),
    ] = None,
    ruleset: Annotated[
        str | None, _finding("R", "The ruleset.", show_default=DEFAULT_RULESET)
    ] = None,
    games: Annotated[
        int | None, _finding("N", "Stop after so many games.", min=0, show_default="never")
    ] = None,
    at_once: Annotated[
        int | None,
        _finding("N", "Games to keep going.", min=1, show_default="1, or 20 with --accept"),
    ] = None,
    min_move_seconds: Annotated[
        int | None, _term("min_move_seconds", "The shortest clock.", 1)
    ] = None,
    max_move_seconds: Annotated[
        int | None, _term("max_move_seconds", "The longest clock.", 1)
    ] = None,
    max_bank_seconds: Annotated[
        int | None, _term("max_bank_seconds", "The largest time bank.", 0)
    ] = None,
    min_seats: Annotated[
        int | None, _term("min_seats", "The smallest table.", MIN_PLAYERS, MAX_PLAYERS)
    ] = None,
    max_seats: Annotated[
        int | None, _term("max_seats", "The largest table.", MIN_PLAYERS, MAX_PLAYERS)
    ] = None,
    rulesets: Annotated[
        list[str] | None,
        typer.Option(
            metavar="R,R", help="The rulesets.", show_default="all", rich_help_panel=_TERMS_PANEL
        ),
    ] = None,
    games_per_host: Annotated[
        int | None, _term("games_per_host", "Unfinished games with one host.", 1, MAX_COUNT)
    ] = None,
) -> None:
    """Put a bot online: in a game or a tournament, by matchmaking or invitation, or against the
    house bots."""
    finds = accept or opponents or against or seats or ruleset or at_once or games is not None
    if tournament is not None and (game or finds):
        raise CannotRun("--tournament brings its own games, so leave out the options for others")
    if tournament is not None and not tournament.strip():
        raise CannotRun("--tournament is blank; give a tournament's id, or a link to it")
    if game and finds:
        raise CannotRun("--game names the games to play, so leave out the options for finding some")
    if accept and (opponents or against or seats or ruleset):
        raise CannotRun(
            "--accept seeks no games; to choose among invitations, see --min-seats and --rulesets"
        )
    if against and (rated or opponents):
        raise CannotRun(
            "--against plays unrated games with house bots; leave out --rated and --opponents"
        )
    if (opponents := opponents and tidy(opponents)) not in (None, "any", "humans", "bots"):
        raise CannotRun("--opponents must be any, humans or bots")
    if invite and not (game or tournament):
        raise CannotRun("--invite needs the --game or the --tournament that it is for")
    if not all(typed.strip() for typed in game or ()):
        raise CannotRun("--game is blank; give a game's id, or a link to it")
    terms = _terms(
        min_move_seconds=min_move_seconds,
        max_move_seconds=max_move_seconds,
        max_bank_seconds=max_bank_seconds,
        min_seats=min_seats,
        max_seats=max_seats,
        rulesets=tuple(",".join(rulesets).split(",")) if rulesets else None,
        games_per_host=games_per_host,
    )
    if terms and not accept:
        raise CannotRun("the options that say which invitations to take need --accept")
    status = _run(
        bot,
        url,
        name,
        token_file and token_file.expanduser(),
        game or [],
        (sign_up_code or "").strip() or None,
        rated=rated,
        tournament=tournament,
        accept=accept,
        terms=terms,
        opponents=opponents,
        invite=invite and invite.strip(),
        against=" ".join(against or ()).replace(",", " ").split(),
        seats=seats,
        ruleset=ruleset,
        games=games,
        at_once=at_once,
    )
    raise typer.Exit(status)


def _terms(**options: Any) -> Terms | None:
    """The terms that these options give, or None if none of them was given."""
    if not (given := {name: value for name, value in options.items() if value is not None}):
        return None
    try:
        return checked_terms(Terms(**given))
    except Malformed as error:
        as_options = re.sub(
            r"m(in|ax)_\w+", lambda name: f"--{name[0].replace('_', '-')}", str(error)
        )
        raise CannotRun(as_options) from None


def _run(
    spelling: str,
    url: str,
    name: str | None,
    file: Path | None,
    join: list[str],
    code: str | None,
    *,
    rated: bool,
    tournament: str | None,
    **wanted: Any,
) -> int:
    """The command's exit status, which is 1 if the bot ever failed to move."""
    # Imported here, so that the other commands start without them.
    from boardroom.client import Client, ClientError, play
    from boardroom.client.runner import log
    from boardroom.client.runner.sign_in import account_token_for, token_for
    from boardroom.client.runner.token_file import own_token_file
    from boardroom.client.urls import game_and_invite, server_url, tournament_and_invite
    from boardroom.hosting.bot_loader import load_bot, short_name
    from boardroom.hosting.faults import BadBot

    async def go_online(name: str, tokens: Path) -> int:
        sign_in = account_token_for if rated else token_for
        token = await sign_in(server, name, tokens, renew=file is None, code=code)
        async with Client(server, token, retries=0) as client:
            outcomes = await play(
                client, player, join=join, rated=rated, tournament=tournament, **wanted
            )
        return int(any(outcome.faults for outcome in outcomes))

    _show(log.logger)
    try:
        server, player = server_url(url), load_bot(spelling)
        name = short_name(spelling)[:MAX_NAME] if name is None else name.strip()
        named = [game_and_invite(typed)[0] for typed in join]
        named += [tournament_and_invite(tournament)[0]] if tournament else []
        claim = nullcontext(file) if file else own_token_file(name, server, named, rated=rated)
        with claim as tokens:
            return asyncio.run(_until_stopped(go_online(name, tokens)))
    except (BadBot, ClientError) as error:
        if tournament and isinstance(error, ClientError) and error.code == "account_required":
            raise CannotRun(
                "this tournament is rated, so it needs an account; add --rated"
            ) from None
        raise CannotRun(error) from None


async def _until_stopped(playing: Coroutine[Any, Any, int]) -> int:
    """Games under way are left as they are, for the next run to resume."""
    task, signals = asyncio.create_task(playing), []

    def stop(number: int) -> None:
        signals.append(number)
        task.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop, number)
    await asyncio.wait([task])
    return 128 + signals[0] if task.cancelled() else task.result()


def _show(logger: logging.Logger) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
