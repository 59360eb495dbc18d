"""The programs in `examples/`. Each also plays a whole game among the guide's commands."""

import itertools
import re

from tests.boardroom.client.processes import needs_node
from tests.boardroom.client.proxies import Cut
from tests.support.servers import ROOT


def test_a_whole_bot_fits_in_ten_lines():
    assert len((ROOT / "examples/bot.py").read_text().splitlines()) <= 10


@needs_node
async def test_the_socket_bot_plays_a_whole_game_through_cut_connections(proxy, launch, client_of):
    sent = itertools.count(1)

    def lose_two_requests(_):
        if next(sent) in (10, 30):
            raise Cut

    def lose_the_ending(message):
        if message.get("game", {}).get("status") == "finished":
            proxy.edit_message = lambda message: [message]
            raise Cut
        return [message]

    proxy.admit, proxy.edit_message = lose_two_requests, lose_the_ending
    bot = await launch("node", "--experimental-websocket", "examples/socket-bot.mjs", proxy.url)
    said = await bot.succeeds()
    game = await client_of(proxy.url).get_game(re.search(r"playing game (\w+)", said)[1])
    [own] = (standing for standing in game.state.result.standings if standing.seat == 0)
    assert f"finished in place {own.rank} with ${own.cash}" in said
    assert len(proxy.asked("/v1/ws")) == 4
