"""A browser without the drawing, for loads and for other machines."""

import asyncio
import json
import re
import time

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect


class Student:
    """Speaks Bokeh's protocol: a message is a header, metadata and content, then two frames for each buffer."""

    async def join(self, address, page):
        html = (await AsyncHTTPClient().fetch(f"{address}/dashboard", request_timeout=60)).body.decode()
        token = re.search(r'"token":\s*"([^"]+)"', html)[1]
        self.socket = await websocket_connect(f"ws{address[4:]}/dashboard/ws", subprotocols=["bokeh", token])
        self.socket.protocol.set_nodelay(True)  # as browsers do
        await self._receive("ACK")
        await self._send("PULL-DOC-REQ", {})
        self.channel = json.loads(await self._receive("PULL-DOC-REPLY"))["doc"]["roots"][0]["id"]
        await self.ask({"open": f"page={page}"})
        return self

    async def ask(self, message):
        def mapping(value):
            return (
                {"type": "map", "entries": [[k, mapping(v)] for k, v in value.items()]}
                if isinstance(value, dict)
                else value
            )

        values = {"type": "map", "entries": [["model", {"id": self.channel}], ["data", mapping(message)]]}
        event = {"type": "event", "name": "data_event", "values": values}
        await self._send(
            "PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]}
        )
        while '"head"' not in (reply := await self._receive("PATCH-DOC")):
            continue
        return reply

    async def _send(self, kind, content):
        for part in ({"msgid": str(time.perf_counter_ns()), "msgtype": kind}, {}, content):
            await self.socket.write_message(json.dumps(part))

    async def _receive(self, kind):
        while True:
            header, _, content = [await asyncio.wait_for(self.socket.read_message(), 60) for _ in range(3)]
            header = json.loads(header)
            for _ in range(2 * header.get("num_buffers", 0)):
                await self.socket.read_message()
            if header["msgtype"] == "ERROR":
                raise RuntimeError(content)
            if header["msgtype"] == kind:
                return content
