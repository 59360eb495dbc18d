// Where the client starts. docs/frontends.md has a map of the modules.

import { catalogue } from "./api/catalogue.js";
import { outbox } from "./api/outbox.js";
import { sanctions } from "./api/sanctions.js";
import { isOverruled, needsConsent, server } from "./api/server.js";
import { session } from "./api/session.js";
import { Refusal } from "./client/index.js";
import { startMasthead } from "./masthead.js";
import { accountPage } from "./pages/account.js";
import { gamePage } from "./pages/game.js";
import { helpPage } from "./pages/help.js";
import { homePage } from "./pages/home.js";
import { announceInvitations } from "./pages/invitations.js";
import { leaderboardPage } from "./pages/leaderboard.js";
import { lobbyPage } from "./pages/lobby.js";
import { mailPage } from "./pages/mail.js";
import { moderationPage } from "./pages/moderation.js";
import { myGamesPage } from "./pages/my-games.js";
import { newGamePage } from "./pages/new-game.js";
import { profilePage } from "./pages/profile.js";
import { consentPage, forReaders, noServerPage, notFoundPage } from "./pages/trouble.js";
import { applyTheme } from "./preferences.js";
import { gameLink, refresh, startRouter } from "./router.js";
import { startSeatBar } from "./seat-bar.js";
import { sleep } from "./timers.js";
import { newTournamentPage } from "./tournaments/form.js";
import { tournamentsPage } from "./tournaments/list.js";
import { announceTournaments } from "./tournaments/news.js";
import { tournamentPage } from "./tournaments/page.js";
import { byId, h } from "./ui/dom.js";
import { notify } from "./ui/notices.js";
import { inWords } from "./ui/refusals.js";

async function reachServer() {
  for (;;) {
    try {
      await catalogue.load();
      return await session.resume();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!byId("page").querySelector(".no-server")) byId("page").replaceChildren(noServerPage());
      // Whatever answered, it may yet be replaced by a server that works.
      await sleep(1000 * Math.max(error.retryAfter ?? 0, 2));
    }
  }
}

applyTheme();
startMasthead();
startSeatBar();
announceInvitations();
announceTournaments();
if (needsConsent) {
  await new Promise((goOn) => byId("page").replaceChildren(consentPage(() => goOn(null))));
}
await reachServer();

outbox.failures.listen(({ game, error }) => {
  const why = error instanceof Refusal ? inWords(error) : "The game had already moved on.";
  const there = !location.hash.includes(game) && h("a", { href: gameLink(game) }, "Open the game");
  notify(`Your move was not made. ${why} `, there);
});
outbox.resume();

if (isOverruled) notify(`This page plays only at ${server.host}, so ?server= is ignored.`);

session.expiries.listen(refresh);
sanctions.banEnds.listen(refresh);

await startRouter({
  "/": ["", homePage],
  "/lobby": ["Lobby", forReaders(lobbyPage)],
  "/new": ["New game", forReaders(newGamePage)],
  "/games": ["My games", myGamesPage],
  "/games/:id": ["Game", forReaders(gamePage, { isGame: true })],
  "/tournaments": ["Tournaments", forReaders(tournamentsPage)],
  "/tournaments/:id": ["Tournament", forReaders(tournamentPage)],
  "/new-tournament": ["New tournament", newTournamentPage],
  "/leaderboard": ["Leaderboard", forReaders(leaderboardPage)],
  "/players/:id": ["Player", forReaders(profilePage)],
  "/account": ["Account", accountPage],
  "/email/:id": ["Account", mailPage],
  "/moderation": ["Moderation", moderationPage],
  "/help": ["How to play", helpPage],
  "*": ["Not found", notFoundPage],
});
