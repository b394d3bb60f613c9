"""A browser without the drawing, for loads and for other machines."""

import asyncio
import json
import re

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect


class Student:
    async def join(self, address, page):
        html = (await AsyncHTTPClient().fetch(f"{address}/dashboard", request_timeout=60)).body.decode()
        token = re.search(r'data-token="([^"]+)"', html)[1]
        url = f"ws{address[4:]}/dashboard/ws"
        self.socket = await websocket_connect(url, subprotocols=["bokeh", token], max_message_size=2**25)
        self.socket.protocol.set_nodelay(True)  # as browsers do
        await self._receive()
        await self.ask({"open": f"page={page}"})
        return self

    async def ask(self, message):
        """The JSON of the reply."""
        await self.socket.write_message(json.dumps(message))
        return await self._receive()

    async def _receive(self):
        async with asyncio.timeout(60):
            reply = await self.socket.read_message()
        return reply[16 : 16 + int.from_bytes(reply[8:12], "little")].decode()
