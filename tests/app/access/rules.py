"""Who may use each route and socket message. A row has the outcome for every kind of caller."""

from typing import NamedTuple

YES, WHO, NO, NARROW = "ok", "unauthenticated", "forbidden", "scope_too_narrow"
SEAT, HOST, TURN, HIDDEN = "not_a_player", "not_the_host", "not_your_turn", "game_not_found"
GUEST, UNMATCHED, UNASKED = "account_required", "not_matchmade", "analysis_not_found"
STARTED, INNOCENT = "game_not_waiting", "not_banned"
BOSS, OUTSIDE = "not_the_organiser", "not_an_entrant"


class Row(NamedTuple):
    spectator: str
    """Sends no token."""
    key: str
    guest: str
    """Has no seat."""
    moderator: str
    """Has a full token, and no seat."""
    seated: str
    """An account with a full token, and a seat that is not to act."""
    play_token: str
    """An identity, with another such seat."""
    organiser: str
    """A guest who hosts the game without a seat."""
    invited: str
    """A guest for whom a seat is held. The game starts without them."""
    ended_token: str = WHO
    """Was the seated account's."""
    revoked_key: str = WHO


# fmt: off
#            spectator, key, guest, moderator, seated, play token, organiser, invited
OPEN     = Row(YES, YES, YES,   YES, YES, YES,    YES,   YES, ended_token=YES, revoked_key=YES)
BY_CODE  = Row(*["invalid_code"] * 10)  # A token makes no difference.
NO_ONE   = Row(WHO, WHO, WHO,   WHO, WHO, WHO,    WHO,   WHO)
READERS  = Row(YES, YES, YES,   YES, YES, YES,    YES,   YES)
PLAYERS  = Row(WHO, WHO, YES,   YES, YES, YES,    YES,   YES)
ACCOUNTS = Row(WHO, WHO, GUEST, YES, YES, YES,    GUEST, GUEST)
OWNERS   = Row(WHO, WHO, YES,   YES, YES, NARROW, YES,   YES)
STAFF    = Row(WHO, YES, NO,    YES, NO,  NARROW, NO,    NO)
KEYS     = Row(WHO, YES, NO,    NO,  NO,  NARROW, NO,    NO)
SEATS    = Row(WHO, WHO, SEAT,  SEAT, YES,  YES,  SEAT,  SEAT)
MOVER    = Row(WHO, WHO, SEAT,  SEAT, TURN, TURN, SEAT,  SEAT)
THE_HOST = Row(WHO, WHO, SEAT,  SEAT, HOST, HOST, YES,   SEAT)
# The seated account organises every tournament, and none of these callers has entered one.
ORGANISER = Row(WHO, WHO, BOSS, BOSS, YES, BOSS, BOSS, BOSS)

# Each entry: a row, the status of the game that it is tried on, and the operations that follow it.
ROUTES = [
    (OPEN,     None, "checkHealth checkReadiness getSite signUp logIn"),
    (OPEN,     None, "requestPasswordReset openUnsubscribePage"),
    (BY_CODE,  None, "confirmEmail unsubscribe confirmPasswordReset"),
    (NO_ONE,   None, "getMetrics"),
    (OPEN,     None, "listRulesets getRuleset listBots"),
    (READERS,  None, "getPlayer listRatingChanges getLeaderboard listGames listOnlineBots"),
    (PLAYERS,  None, "getMe updateMe listTokens endToken logOut createGame findMatch"),
    (PLAYERS,  None, "listBlocks blockPlayer unblockPlayer reportPlayer"),
    (ACCOUNTS, None, "narrowToken"),
    (OWNERS,   None, "exportMe deleteMe"),

    (STAFF, None,      "findPlayers getPlayerDetails renamePlayer banPlayer unbanPlayer"),
    (STAFF, None,      "mutePlayer unmutePlayer"),
    (STAFF._replace(key=INNOCENT, moderator=INNOCENT), None, "refundOpponents"),
    (STAFF, None,      "exportPlayer listReports closeReport readAdminLog"),
    (STAFF, "playing", "readChat abortGame"),
    (KEYS,  None,      "signInIdentity deletePlayer endPlayerTokens resetPassword"),
    (KEYS,  None,      "createWebhook listWebhooks listDeliveries enableWebhook deleteWebhook"),

    (ACCOUNTS,  None, "createTournament"),
    (READERS,   None, "listTournaments getTournament listRounds getStandings getStandingsCsv"),
    (PLAYERS,   None, "enterTournament"),
    (Row(WHO, WHO, *[OUTSIDE] * 6), None, "withdrawFromTournament"),
    (ORGANISER, None, "updateTournament startTournament startRound cancelTournament"),
    (ORGANISER, None, "removeEntrant adjustPoints"),
    (STAFF,     None, "abortTournament"),

    (READERS,  "waiting",  "getGame"),
    (PLAYERS,  "waiting",  "joinGame"),
    (THE_HOST, "waiting",  "startGame cancelGame addBot invitePlayer removePlayer"),
    (THE_HOST, "waiting",  "arrangeSeats"),
    (SEATS._replace(invited=YES), "waiting", "leaveGame"),
    (SEATS._replace(seated=UNMATCHED, play_token=UNMATCHED), "waiting", "fillWithBots"),
    (READERS,  "playing",  "getGame listEvents getPresence getBoardSvg getBoardPng"),
    (MOVER,    "playing",  "makeMove whatIf"),
    (SEATS,    "playing",  "resignGame pauseGame resumeGame returnToGame"),
    (SEATS,    "playing",  "setOrders getOrders deleteOrders listOrderOutcomes"),
    (SEATS._replace(organiser=YES), "playing", "chat"),
    (SEATS._replace(seated=STARTED, play_token=STARTED), "playing", "leaveGame"),
    (READERS,  "finished", "getRecord getNetWorth getGameRatings"),
    (Row(*[UNASKED] * 8), "finished", "getAnalysis"),
    (SEATS,    "finished", "requestAnalysis rematch"),
]

SOCKETS = READERS._replace(key=WHO)
MESSAGES = [
    (SOCKETS, None,      "auth ping watch_lobby unwatch_lobby unwatch unwatch_presence"),
    (SOCKETS, "playing", "watch watch_presence"),
    (MOVER,   "playing", "move"),
]
# fmt: on


def entries(table):
    return [(name, status, row) for row, status, names in table for name in names.split()]


def at_a_private_game(row, status):
    """To a stranger, it is one that does not exist. The admin routes know no such difference."""
    if status is None or row is STAFF:
        return row
    strangers = ["spectator", "key", "guest", "moderator", *["invited"] * (status != "waiting")]
    return row._replace(**{who: HIDDEN for who in strangers if getattr(row, who) != WHO})


def without_anonymous_reads(row):
    return row if row in (OPEN, BY_CODE) else row._replace(spectator=WHO)
