// How to play. Its figures come from the server's ruleset.

import { catalogue } from "../api/catalogue.js";
import { priceTable } from "../table/guide.js";
import { h } from "../ui/dom.js";
import { money } from "../ui/words.js";
import { optionList } from "./choices.js";
import { picture } from "./picture.js";

/** @type {import("../router.js").Page} */
export function helpPage() {
  const rules = catalogue.ruleset();
  return h(
    "article.page.help",
    h("h1", "How to play"),
    h(
      "p.lead",
      `Tiles on the board grow into chains of companies, and you buy their shares. When two chains
      meet, the larger swallows the smaller, whose main shareholders are paid handsomely. You start
      with ${money(rules.starting_cash)} and ${rules.hand_size} tiles. Whoever ends with the most
      cash wins.`,
    ),
    section("Your turn", turn(rules)),
    section("Mergers", mergers(rules)),
    section("The end", ending(rules)),
    section("Tips", h("ul", TIPS.map(point))),
    section("Prices and bonuses", priceTable(rules)),
    section("The rulesets", differences()),
    section("Rules that a host can add", h("ul", ADDED_RULES.map(point))),
    section("At the table", h("ul", AT_THE_TABLE.map(point))),
  );
}

/** @param {Api.Ruleset} rules */
function turn(rules) {
  /** @type {[string, string][]} */
  const steps = [
    [
      "Place a tile.",
      "Your tiles are the squares marked +. What a tile touches decides what it does.",
    ],
    [
      "Buy shares.",
      `Up to ${rules.shares_per_turn} in all, of any chains on the board. Each chain has only ${rules.shares_per_chain}, and they cost more as it grows.`,
    ],
    ["Draw.", "Your hand is filled again for you."],
  ];
  return [
    h("ol", steps.map(point)),
    h(
      "div.pictures",
      picture(". . . .\n. + . .\n. . . .", rules, "Touching nothing, it lies loose."),
      picture(
        ". . . .\n. + # .\n. . . .",
        rules,
        "Beside a loose tile, it founds a chain of your choice. You get a free share.",
      ),
      picture(". . 3 .\n. + 3 3\n. . . .", rules, "Beside one chain, it makes that chain grow."),
      picture("1 . 3 .\n1 + 3 3\n. . . .", rules, "Between chains, it merges them."),
    ),
  ];
}

/** @param {Api.Ruleset} rules */
function mergers(rules) {
  /** @type {[string, string][]} */
  const steps = [
    [
      "The largest chain survives.",
      "If there is a tie, whoever placed the tile chooses. The others are defunct.",
    ],
    [
      "Each defunct chain pays two bonuses.",
      "The majority bonus goes to its largest holder and the minority bonus to the next. A sole holder takes both, and tied holders share.",
    ],
    [
      "Each holder sells, trades or keeps.",
      "Sell at the defunct chain’s price, trade two shares for one of the survivor, or keep them in case the chain is founded again. You can mix all three.",
    ],
  ];
  return [
    h("ol", steps.map(point)),
    h(
      "p",
      `A chain of ${rules.safe_size} tiles or more is safe, and bears a shield: it can swallow
      others but never be swallowed. A tile that would join two safe chains is dead, and is swapped
      for a new one. While all ${rules.chains.length} chains are on the board, a tile that would
      found another has to wait.`,
    ),
  ];
}

/** @param {Api.Ruleset} rules */
function ending(rules) {
  return h(
    "p",
    `Once a chain has ${rules.ending_size} tiles, or every chain on the board is safe, you may end
    the game as you buy. You do not have to. It also ends when nobody can place a tile. Each chain
    on the board then pays its bonuses, and the bank buys back its shares. Shares of a chain that is
    off the board are worth nothing.`,
  );
}

/** @type {[string, string][]} */
const TIPS = [
  [
    "Get into an early merger.",
    "It is the only way to get cash before the end. With none, you watch others buy the good shares.",
  ],
  [
    "Own the small chain next to a big one.",
    "Bonuses go to the holders of the chain that disappears, all the better if you hold the tile that does it.",
  ],
  [
    "Lead by one, not by five.",
    "The bonus is the same. Spend the difference on second place somewhere else.",
  ],
  [
    "Count.",
    "Every purchase is in the log, even when holdings are hidden. With more than half of a chain’s shares, nobody can pass you.",
  ],
  [
    "Trade when the survivor costs over twice as much,",
    "or when it wins you a majority there. Keep shares only while there is room to found the chain again.",
  ],
  ["End it while you are ahead.", "If you are behind, play on."],
];

/** @type {[string, string][]} */
const ADDED_RULES = [
  [
    "Three bonuses.",
    "The second holder gets a middle bonus, and the third the minority bonus. A sole holder takes the majority and the minority bonus. The game’s guide has the amounts.",
  ],
  [
    "The bank competes.",
    "With two players, the bank draws a tile before a chain pays. The tile’s number is how many shares the bank counts as holding, and nobody gets what it wins.",
  ],
  [
    "Teams.",
    "Partners sit apart, and keep their own cash, shares and tiles. The team with the most cash in all wins.",
  ],
];

/** @type {[string, string][]} */
const AT_THE_TABLE = [
  [
    "Marks.",
    "A white ring is the last tile placed, and stripes are a chain that is being taken over. A tile of yours marked × cannot be played: press it to learn why.",
  ],
  [
    "Clocks.",
    "When your time runs out, a bot makes that one decision for you. If it keeps happening, your seat is resigned. A time bank, if the game has one, is spent first. If an unrated game goes on without you, you can take the seat back.",
  ],
  [
    "Orders.",
    "Under the holdings, say ahead of time what to do with a chain’s shares if it is taken over. Then no one has to wait for you.",
  ],
  ["Pauses.", "Ask for one in a game’s Menu. It begins if all the players agree."],
  ["Opponents.", "Any name leads to a profile, where you can invite, report or block that player."],
  ["Leaving.", "Close the tab whenever you like. The game is kept, under My games."],
  ["Keyboard.", "When it is your move, Tab goes straight to your choices, and Enter takes one."],
  [
    "Settings.",
    "The button at the top right has the theme, the speed of bots, a chime or a notification for your move, and Undo until you confirm your turn.",
  ],
];

function differences() {
  const { rulesets } = catalogue;
  return h(
    "div.columns.thirds",
    rulesets.map(({ name, options }) => h("div", h("h3", name), optionList(options))),
  );
}

/** @param {[string, string]} parts */
const point = ([lead, rest]) => h("li", h("b", lead), " ", rest);

/** @param {string} heading @param {Child} content */
const section = (heading, content) => h("section.card", h("h2", heading), content);
