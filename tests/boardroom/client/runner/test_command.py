"""`boardroom bot`, as a process."""

import signal

import pytest

from boardroom.client import Terms
from boardroom.errors import CannotRun
from tests.boardroom.cli.terminals import run_in_process
from tests.boardroom.client.players import own_turn

# It never gets past its tenth decision while the file `stall` exists.
STALLING = """
import itertools, pathlib, time
decisions = itertools.count()

def choose(known):
    if next(decisions) == 10 and pathlib.Path(__file__).with_name("stall").exists():
        print("stalled", flush=True)
        time.sleep(600)
    return known.legal_moves[-1]
"""


async def test_a_bot_resumes_its_game_after_any_kind_of_stop(server, run_bot, client_of, tmp_path):
    (tmp_path / "mine.py").write_text(STALLING)
    (tmp_path / "stall").touch()
    command = (f"{tmp_path}/mine.py:choose", f"127.0.0.1:{server.port}/", "--against", "random")
    game_ids, said = set(), ""
    for stop, status in (signal.SIGKILL, -9), (signal.SIGINT, 130):
        bot = await run_bot(*command, "--games", 1)
        game_ids.add((await bot.says(r"game (\w+): playing"))[1])
        await bot.says("stalled")
        bot.signal(stop)
        assert await bot.ended() == status
        said += bot.output

    (tmp_path / "stall").unlink()
    said += await (await run_bot(*command, "--games", 1)).succeeds()
    [game_id] = game_ids
    game = await client_of(server.url).get_game(game_id)
    assert (game.status, game.seats[0].resigned) == ("finished", False)
    assert (game.seats[0].player.name, game.seats[0].player.kind) == ("mine", "bot")
    assert said.count("signed up") == 1
    assert "Traceback" not in said

    [file] = (tmp_path / "state/boardroom").glob("*.token")
    url, token = file.read_text().split()
    assert url == server.url
    assert token not in said + server.log


async def test_two_copies_of_one_bot_take_two_seats(server, run_bot, guest):
    host = await guest(server, "Zoë's <b>")
    table = await host.create_game(3, visibility="private")
    link = f"{server.url}/#/games/{table.id}?invite={table.invite}"
    copies = [await run_bot("steady", server.url, "--game", link) for _ in range(2)]
    for copy in copies:
        await copy.says("""playing mergers in seat . against "Zoë's <b>", 'steady'""")
    game = await own_turn(host, table.id)
    assert len({seat.player.id for seat in game.seats}) == 3
    for copy in copies:
        copy.signal(signal.SIGTERM)
        assert await copy.ended() == 143


async def test_the_options_for_invitations_are_the_bots_listed_terms(server, run_bot, client_of):
    numbers = {"min_move_seconds": 10, "max_move_seconds": 20, "max_bank_seconds": 0}
    numbers |= {"min_seats": 3, "max_seats": 4, "games_per_host": 7}
    options = [f"--{name.replace('_', '-')}={number}" for name, number in numbers.items()]
    bot = await run_bot("random", server.url, "--accept", "--rulesets=classic, Mergers", *options)
    player = (await bot.says(r"\(player (\w+)\)"))[1]
    listed = (await client_of(server.url).list_online_bots(limit=100)).items
    assert [each.terms for each in listed if each.id == player] == [
        Terms(**numbers, rulesets=("classic", "mergers"))
    ]


async def test_a_bot_that_failed_ends_with_status_1(server, run_bot, guest, tmp_path):
    (tmp_path / "mine.py").write_text("def choose(known):\n    return known.moves[0]\n")
    host = await guest(server)
    table = await host.create_game(2, ruleset="too-big-to-fail", first_seat=1)
    tokens = tmp_path / "given.token"
    more = ("--game", table.id, "--name", "Mine", "--token-file", tokens)
    bot = await run_bot(f"{tmp_path}/mine.py:choose", server.url, *more)
    await bot.says(r"(?s)move 0: the bot raised AttributeError.*mine\.py\", line 2.*hand: ")
    assert (await host.resign_game(table.id)).seats[1].player.name == "Mine"
    assert await bot.ended() == 1
    assert f"game {table.id}: won" in bot.output
    assert tokens.read_text().startswith(f"{server.url} ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sharp"], "'sharp' is not a bot"),
        (["steady", "--game", "0123"], "no game"),
    ],
    ids=["bot", "game"],
)
async def test_a_mistake_gets_one_line_that_names_it(server, run_bot, arguments, cause):
    bot = await run_bot(arguments[0], server.url, *arguments[1:])
    assert await bot.ended() == 1
    *_, last = bot.output.splitlines()
    assert last.startswith("boardroom: ")
    assert cause in last
    assert "Traceback" not in bot.output


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--game 0123 --games 2", "leave out the options"),
        ("--accept --seats 2", "--accept seeks no games"),
        ("--rated --against steady", "leave out --rated"),
        ("--max-seats 2", "need --accept"),
        ("--accept --max-move-seconds 3", "--min-move-seconds: is 5, which is over --max-move-s"),
        ("--accept --rulesets classic,chess", "'chess' is not a ruleset"),
        ("--opponents robots", "any, humans or bots"),
    ],
)
def test_options_that_cannot_work_are_refused_before_anything_is_done(options, cause):
    with pytest.raises(CannotRun, match=cause):
        run_in_process("bot", "steady", "--url", "never used", *options.split())
