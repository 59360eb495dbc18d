"""What `/metrics` reports."""

from prometheus_client import Counter, Gauge, Histogram

from app.runtime import metrics_folder

metrics_folder.share_if_asked()

build = Gauge(
    "boardroom_build_info",
    "1 for the running version.",
    ["version"],
    multiprocess_mode="livemax",
)
moves = Counter("boardroom_moves", "Moves committed, by who decided them.", ["by"])
games = Counter("boardroom_games", "Games that have reached each status.", ["status"])
refusals = Counter("boardroom_refusals", "Requests and socket messages refused.", ["code"])
searches = Counter(
    "boardroom_searches", "Searches by house bots. Unless `done`, `steady` moved.", ["outcome"]
)
requests = Histogram(
    "boardroom_request_seconds",
    "Time to answer an HTTP request.",
    ["operation"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2, 5, 60),
)
commit_seconds = Histogram(
    "boardroom_commit_seconds",
    "Time for the database to commit a transaction of game changes.",
    buckets=(0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2),
)
batch_size = Histogram(
    "boardroom_commit_batch_size",
    "Game changes in one transaction.",
    buckets=(1, 2, 4, 8, 16, 32, 64, 128),
)
sockets = Gauge("boardroom_sockets", "Sockets open.", multiprocess_mode="livesum")
games_followed = Gauge(
    "boardroom_games_followed", "Games with a socket or a long poll.", multiprocess_mode="livesum"
)
games_cached = Gauge("boardroom_games_cached", "Games in memory.", multiprocess_mode="livesum")


shed = Counter("boardroom_shed", "Work refused because its lane was full.", ["lane"])
database_faults = Counter("boardroom_database_faults", "Work that the database failed.", ["cause"])
database_up = Gauge(
    "boardroom_database_up", "1 while writes and clocks work.", multiprocess_mode="livemin"
)
clock_lateness = Histogram(
    "boardroom_clock_lateness_seconds",
    "Time from a player's deadline until the clock's move was committed.",
    buckets=(0.25, 0.5, 1, 2, 5, 15, 60),
)
damaged = Counter("boardroom_damaged_rows", "Reads that met a damaged row.", ["what"])
job_faults = Counter("boardroom_job_faults", "Jobs that failed, and will be tried again.", ["kind"])
analysed_moves = Counter("boardroom_analysed_moves", "Moves of finished games analysed.")
webhook_attempts = Counter(
    "boardroom_webhook_attempts", "Attempts to deliver to a webhook's receiver.", ["outcome"]
)
webhook_lateness = Histogram(
    "boardroom_webhook_lateness_seconds",
    "Time from when a delivery fell due until its receiver accepted it.",
    buckets=(0.25, 1, 2, 5, 15, 60, 600, 3600),
)
mails = Counter("boardroom_mails", "Attempts to hand a mail to the mail server.", ["outcome"])

# An alert on a counter's increase misses the first, unless the counter starts at zero.
for _lane in ("moves", "writes", "reads", "sockets", "passwords", "pictures", "database"):
    shed.labels(_lane)
for _code in ("unavailable", "internal_error"):
    refusals.labels(_code)
for _outcome in ("delivered", "failed", "given_up"):
    webhook_attempts.labels(_outcome)
for _outcome in ("sent", "failed", "given_up"):
    mails.labels(_outcome)
for _kind in ("account_mail", "analyse", "archive", "game_mail", "webhook"):
    job_faults.labels(_kind)
for _what in ("game", "job", "report"):
    damaged.labels(_what)
database_faults.labels("no_connections")
searches.labels("done")
