"""A game's page as data, beside what the server's own view says that it must show."""

import asyncio
from collections import Counter

from tests.support.callers import PATIENCE, ok
from tests.web.tabs import dollars

_HEADINGS = {
    "place": "Place a tile",
    "found": "Found a chain",
    "choose_survivor": "Choose the survivor",
    "choose_defunct": "Choose the chain to settle next",
    "dispose": "Sell, trade or keep",
    "buy": "Buy shares",
}
_GISTS = {"lone": "Loose", "extend": "Grow"}

# Null until the page is at rest in the given position: a move number, and the moves on trial.
_READ = r"""async ([number, tried]) => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const text = (element) => element?.textContent ?? null;
  const texts = (selector, root) => all(selector, root).map(text);
  const usable = (button) => button.ariaDisabled !== "true";
  const atRest = () =>
    document.querySelector(`.prompt[data-move="${number}"] .controls[aria-busy=false]`) &&
    texts(".trial p").join().split(/: |, | and /).length - 1 === tried &&
    !texts(".controls :is(small, b, .proceeds)").includes("…");
  for (let waited = 0; !atRest(); waited++) {
    if (waited === 50) return null;
    await new Promise((wake) => setTimeout(wake, 10));
  }
  const tileOf = (element) => element.closest("[data-tile]").dataset.tile;
  const byTile = (selector, read) =>
    Object.fromEntries(all(selector).map((each) => [tileOf(each), read(each)]));
  const heading = document.querySelector(".prompt.mine h2");
  return {
    heading: heading && heading.textContent.slice(text(heading.firstChild).length + 1),
    market: all(".market li").map((chain) => texts(".price, .stock, .size", chain)),
    board: byTile(".piece:not(.merging)", text),
    playable: Object.keys(byTile(".held.playable", text)).sort(),
    holdings: all(".holdings tbody tr").map((row) => texts("td", row)),
    rack: byTile(".rack-tile", (tile) => [text(tile.querySelector("small")), usable(tile)]),
    chains: all(".chain-choice").map((chain) => [
      text(chain.firstChild).slice(1), ...texts("small", chain), usable(chain),
    ]),
    basket: all("button.share").map((share) => share.ariaLabel.split(" ").at(-1).toLowerCase()),
    cash_left: text(document.querySelector(".basket b")),
    disposal: all(".disposal [role=group]").map((row) => [
      +text(row.querySelector("output")),
      text(row.lastChild).split(" ")[0],
      ...all("button", row).map(usable),
    ]),
    commit: texts(".commit button"),
  };
}"""


class Screen:
    """One player's tab. The test says which moves it has tried, and `check` does the rest."""

    def __init__(self, tab, player, game):
        self.tab, self.player, self.game = tab, player, game
        self.shown, self.tried, self.is_complete = None, [], False
        """The Game that is on the screen, the moves on trial, and whether only Confirm is left."""

    @property
    def number(self):
        return self.game["state"]["move_number"]

    async def check(self):
        """Wait for the page to reach the server's position, and compare the two once.

        A clock may move the game on at any time. Only that excuses a difference.
        """
        async with asyncio.timeout(PATIENCE):
            while await self._read_server() == "playing":
                position = [self.shown["state"]["move_number"], len(self.tried)]
                if not (seen := await self.tab.page.evaluate(_READ, position)):
                    continue
                wanted = expected(self.shown, self.tried, self.is_complete, seen)
                if seen == wanted:
                    return
                if (await self.player.read(self.game))["seq"] == self.game["seq"]:
                    differences = {k: (seen[k], wanted[k]) for k in seen if seen[k] != wanted[k]}
                    raise AssertionError(f"at {position}, shown and wanted: {differences}")

    async def _read_server(self):
        before = self.number
        self.game = self.shown = await self.player.read(self.game, previews=True)
        self.is_complete = False
        if self.number != before:
            self.tried = []
        for count in range(len(self.tried), 0, -1):
            trial = {"move_number": self.number, "moves": self.tried[:count]}
            reply = await self.player.do("what-if", self.game, trial, previews=True)
            if reply.status_code == 409:
                return await self._read_server()
            if outcome := ok(reply)["game"]:
                self.shown = outcome
                break
            self.is_complete = True
        return self.game["status"]


def expected(game, tried, is_complete, seen):
    """`seen` gives only what the player has put together: a basket, or a disposal."""
    state, moves = game["state"], [] if is_complete else game["legal_moves"]
    phase, is_mine = state["phase"], bool(game["legal_moves"])
    playable = sorted(move["tile"] for move in moves if phase == "place")
    has_rack = (phase == "place" and moves) or not (is_mine or state["merger"])
    board = dict.fromkeys(state["loose_tiles"], "")
    board |= {tile: chain["id"][0].upper() for chain in state["chains"] for tile in chain["tiles"]}
    board.pop(state["merger"] and state["merger"]["tile"], None)
    screen = {
        "heading": "Confirm your move" if is_complete else _HEADINGS[phase] if is_mine else None,
        "market": [_quote(chain) for chain in state["chains"]],
        "board": board,
        "playable": playable,
        "holdings": [_holding(state, state["players"][seat]) for seat in state["turn_order"]],
        "rack": {
            held["tile"]: [
                _GISTS.get(held["effect"], held["effect"].title()),
                held["tile"] in playable,
            ]
            for held in (state["hand"] if has_rack else ())
        },
        "chains": [],
        "basket": [],
        "cash_left": None,
        "disposal": [],
        "commit": ["Confirm"] * is_complete,
    }
    if not moves or phase == "place":
        return screen
    if phase == "buy":
        return screen | _purchase(game, seen["basket"], "Confirm, and buy" if tried else "Buy")
    if phase == "dispose":
        return screen | _disposal(game, *(row[0] for row in seen["disposal"] or [[0], [0]]))
    return screen | {"chains": [_choice(game, preview) for preview in game["previews"]]}


def _count(number, noun):
    return f"{number} {noun}{'s' * (number != 1)}"


def _chain(game, id):
    return next(chain for chain in game["state"]["chains"] if chain["id"] == id)


def _held(game, id):
    return game["state"]["players"][game["you"]]["shares"].get(id, 0)


def _quote(chain):
    stock = f"{chain['available']} left"
    if not chain["size"]:
        return ["–", stock, "Not founded"]
    return [dollars(chain["price"]), stock, _count(chain["size"], "tile")]


def _holding(state, player):
    if player["cash"] is None:
        return ["Face down"]
    shares = [str(player["shares"].get(chain["id"]) or "") for chain in state["chains"]]
    return [*shares, dollars(player["cash"])]


def _choice(game, preview):
    chain = _chain(game, id := preview["move"]["chain"])
    holding = f"You hold {_held(game, id)}"
    if preview["move"]["type"] == "found":
        free = f"1 free of {chain['available']}" if preview["shares"].get(id) else "No free share"
        facts = [f"{dollars(preview['price'])} a share", free, *[holding] * bool(_held(game, id))]
    else:
        bonuses = f"Bonuses {dollars(chain['majority_bonus'])}, {dollars(chain['minority_bonus'])}"
        price = f"{_count(chain['size'], 'tile')}, {dollars(chain['price'])} a share"
        facts = [price, bonuses, holding]
    return [id.title(), *facts, True]


def _purchase(game, basket, verb):
    costs = {
        (tuple(sorted(each["move"]["shares"])), each["move"]["end_game"]): -each["cash"]
        for each in game["previews"]
    }
    cost, taken = costs[tuple(sorted(basket)), False], Counter(basket)

    def offer(chain):
        id, left = chain["id"], chain["available"] - taken[chain["id"]]
        is_legal = (tuple(sorted([*basket, id])), False) in costs
        obstacle = "Sold out" if not left else "Too costly" if len(basket) < 3 else "3 at most"
        note = f"You hold {_held(game, id)}" if is_legal else obstacle
        return [id.title(), f"{dollars(chain['price'])} · {left} left", note, is_legal]

    purchase = f"{_count(len(basket), 'share')} for {dollars(cost)}" if basket else "nothing"
    may_end = (tuple(sorted(basket)), True) in costs
    return {
        "chains": [offer(chain) for chain in game["state"]["chains"] if chain["size"]],
        "basket": basket,
        "cash_left": dollars(game["state"]["players"][game["you"]]["cash"] - cost),
        "commit": [f"{verb} {purchase}", *["End the game…"] * may_end],
    }


def _disposal(game, sell, trade):
    merger = game["state"]["merger"]
    previews = {(each["move"]["sell"], each["move"]["trade"]): each for each in game["previews"]}
    preview = previews[sell, trade]
    sells_more, trades_more = (sell + 1, trade) in previews, (sell, trade + 2) in previews
    gained = preview["shares"].get(merger["survivor"], 0)
    parts = {"sell": sell, "trade": trade, "keep": _held(game, merger["defunct"]) - sell - trade}
    *first, last = [f"{verb} {shares}" for verb, shares in parts.items() if shares]
    return {
        "disposal": [
            [sell, f"+{dollars(preview['cash'])}", sell > 0, sells_more, sells_more],
            [trade, f"+{gained}", trade > 0, trades_more, trades_more],
        ],
        "commit": [f"Confirm: {', '.join(first)}{' and ' * bool(first)}{last}"],
    }
