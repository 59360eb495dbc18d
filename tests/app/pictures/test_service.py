"""When a picture is drawn, and what that costs."""

import asyncio
import threading

from app.games.output.update import Update
from app.pictures.render import as_svg
from app.pictures.service import Format, Pictures
from app.runtime.admission import Admission, request_slot
from tests.app.games.tables import BOB, after_a_move, table
from tests.support.callers import PATIENCE


async def test_many_who_ask_at_once_share_one_drawing_and_only_the_first_pays():
    admission, drawn = Admission(4), []
    pictures, update = Pictures(admission), Update(table(2, BOB))
    counted = Format("", lambda drawing: drawn.append(drawing) or as_svg(drawing), 1000)

    async def ask(caller):
        async with admission.slot("reads", caller) as slot:
            request_slot.set(slot)
            return await pictures.of(update, counted), slot.extra_cost

    answers, costs = zip(*await asyncio.gather(*map(ask, "abcde")), strict=True)
    assert (len(drawn), len(set(answers)), costs) == (1, 1, (1000, 0, 0, 0, 0))


async def test_drawings_go_one_at_a_time_and_hold_up_neither_the_loop_nor_other_reads():
    admission, began, may_end = Admission(4), [], threading.Event()
    pictures, games = Pictures(admission), [table(2, BOB)]
    while len(games) < 12:  # more than the lane of reads has slots
        games.append(after_a_move(games[-1], 0))
    loop, under_way = asyncio.get_running_loop(), asyncio.Event()

    def slowly(drawing):
        began.append(drawing)
        loop.call_soon_threadsafe(under_way.set)
        assert may_end.wait(PATIENCE)
        return as_svg(drawing)

    async def ask(game):
        async with admission.slot("reads", "ada") as slot:
            request_slot.set(slot)
            return await pictures.of(Update(game), Format("", slowly, 0))

    asked = asyncio.gather(*map(ask, games))
    try:
        await under_way.wait()
        async with admission.slot("reads", "bob"):
            assert len(began) == 1
    finally:
        may_end.set()
    assert len(set(await asked)) == 12
