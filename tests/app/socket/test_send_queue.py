"""The order in which sockets' messages are encoded and written."""

import asyncio

from app.socket import send_queue


class Queue:
    def __init__(self, name, steps):
        self.name, self.steps, self.written = name, steps, asyncio.Event()

    def encode(self):
        self.steps.append(f"encode {self.name}")
        return [self.name]

    def write(self, messages):
        self.steps.append(f"write {messages[0]}")
        self.written.set()


async def test_a_bounded_group_is_encoded_before_any_of_it_is_written(monkeypatch):
    monkeypatch.setattr(send_queue, "_SOCKETS_AT_ONCE", 2)
    steps, sending = [], send_queue.Flusher()
    queues = [Queue(name, steps) for name in "abc"]
    for queue in queues:
        sending.send_soon(queue)
    await asyncio.wait_for(queues[-1].written.wait(), 30)
    assert steps == ["encode a", "encode b", "write a", "write b", "encode c", "write c"]


async def test_a_socket_that_gets_news_during_a_round_is_served_in_the_next():
    steps, sending = [], send_queue.Flusher()
    first, late = Queue("first", steps), Queue("late", steps)
    first.write = lambda _: sending.send_soon(late)
    sending.send_soon(first)
    await asyncio.wait_for(late.written.wait(), 30)
    assert steps == ["encode first", "encode late", "write late"]
