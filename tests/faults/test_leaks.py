"""Full garbage collections are rare, so what a closed socket held must be freed without one."""

import json
import signal
import sys

from tests.support.callers import eventually
from tests.support.tables import Table

# On SIGUSR1, this server collects only its young objects, and logs which parts of sockets exist.
UNCOLLECTED = """
import gc, json, signal
from boardroom.cli.main import main

PARTS = {"SocketProtocol", "ServerProtocol", "Session", "SendQueue", "Subscriptions", "Feed"}

def report(*_):
    gc.collect(1)
    found = {type(each).__name__ for each in gc.get_objects()}
    print(json.dumps({"level": "info", "alive": sorted(found & PARTS)}), flush=True)

signal.signal(signal.SIGUSR1, report)
main()
"""


async def test_a_closed_socket_leaves_nothing_behind(serve, visit):
    server = serve(program=[sys.executable, "-c", UNCOLLECTED], log_level="warning")
    visitor = visit(server)
    table = await Table.open(visitor)
    sockets = [await caller.socket() for caller in (visitor, visitor, *table.players)]
    for socket in sockets:
        await socket.watch(table.game)
        await socket.ask("watch_lobby")
        await socket.ask("move", game=table.id, move_number=0, move=(await table.choices())[0])
        await table.refresh()

    def parts_alive(count):
        async def look():
            server.process.send_signal(signal.SIGUSR1)
            return server.log and len(json.loads(server.log.splitlines()[-1])["alive"]) == count

        return look

    await eventually(parts_alive(6))
    for dropped, closed in (sockets[:2], sockets[2:]):
        await dropped.drop()
        await closed.connection.close()
    await eventually(parts_alive(0), 10)
