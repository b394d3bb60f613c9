"""A relay on loopback that delays everything, as the Wi-Fi of a lecture hall does."""

import asyncio
import threading
from contextlib import contextmanager, suppress


async def _carry(reader, writer, delay):
    loop = asyncio.get_running_loop()
    with suppress(OSError):
        while data := await reader.read(2**20):
            loop.call_later(delay, lambda data=data: writer.is_closing() or writer.write(data))
    await asyncio.sleep(2 * delay)
    writer.close()


@contextmanager
def delayed(address, round_trip=0.1):
    """Yields another address for the same server."""

    async def join(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(address.rpartition(":")[2]))
        with suppress(asyncio.CancelledError):  # when the relay stops
            await asyncio.gather(_carry(reader, far_writer, round_trip / 2), _carry(far_reader, writer, round_trip / 2))
        writer.close()
        far_writer.close()

    async def serve():
        relay = await asyncio.start_server(join, "127.0.0.1", 0)
        found.update(port=relay.sockets[0].getsockname()[1], loop=asyncio.get_running_loop())
        listening.set()
        await stop.wait()
        relay.close()

    found, listening, stop = {}, threading.Event(), asyncio.Event()
    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    listening.wait()
    try:
        yield f"http://localhost:{found['port']}"
    finally:
        found["loop"].call_soon_threadsafe(stop.set)
        thread.join()
