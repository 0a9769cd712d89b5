"""Telling a player, on each browser that they have subscribed, that a game needs them."""

import asyncio
import json
import tomllib
from importlib.resources import files
from typing import Literal

from server.clock import Clock
from server.monitoring import log, type_and_place
from server.notices.web_push import WebPush, check, new_key
from server.store.base import Player, StoreError
from server.store.store import Store
from server.store.subscriptions import Subscription

Kind = Literal["turn", "invitation", "over", "clock"]

_MAX_UNDER_WAY = 2000
_BETWEEN_WARNINGS = 60.0
_CLOSE_TIMEOUT = 1.0  # for the notices that are under way when the server stops
_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


class Notices:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._subscriptions, self._clock = store.subscriptions, clock
        self._push: WebPush | None = None
        self._under_way: set[asyncio.Task[None]] = set()
        self._warned_at = float("-inf")

    async def public_key(self) -> str:
        return (await self._web_push()).public_key

    async def subscribe(
        self, player: Player, endpoint: str, p256dh: str, auth: str, language: str, site: str
    ) -> None:
        """`site` is the host name by which the browser knows this server. Raises Refused."""
        check(subscription := Subscription(endpoint, p256dh, auth, language, site))
        await self._subscriptions.add(player, subscription, int(self._clock.wall()))

    async def unsubscribe(self, player: Player, endpoint: str) -> None:
        await self._subscriptions.remove(player.id, endpoint)

    def send(self, player: str, kind: Kind, code: str, rivals: list[str]) -> None:
        """This returns at once. If the notice cannot be sent, it is dropped."""
        if len(self._under_way) >= _MAX_UNDER_WAY:
            self._warn("too many are waiting")
            return
        task = asyncio.create_task(self._send(player, kind, code, ", ".join(rivals)))
        self._under_way.add(task)
        task.add_done_callback(self._under_way.remove)

    async def close(self) -> None:
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=_CLOSE_TIMEOUT)
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)
        if self._push:
            await self._push.close()

    async def _web_push(self) -> WebPush:
        if not self._push:
            key = await self._subscriptions.server_key(new_key())
            self._push = self._push or WebPush(key, self._clock)
        return self._push

    async def _send(self, player: str, kind: Kind, code: str, rivals: str) -> None:
        async def send_to(browser: Subscription) -> None:
            words = _WORDS.get(browser.language, _WORDS["en"])[kind]
            notice = {**words, "body": words["body"].format(rivals=rivals), "table": code}
            message = json.dumps(notice, ensure_ascii=False).encode()
            status = await (await self._web_push()).post(browser, code, message)
            if status in (404, 410):
                await self._subscriptions.remove(player, browser.endpoint)
            elif not status or status >= 300:
                service = browser.endpoint.split("/")[2]  # log only the host: the path is secret
                self._warn(f"{service} answered {status or 'nothing'}")

        try:
            async with asyncio.TaskGroup() as group:
                for browser in await self._subscriptions.of(player):
                    group.create_task(send_to(browser))
        except* StoreError:
            self._warn("the store is failing")
        except* Exception as problems:
            log.error("sending a notice failed: %s", type_and_place(problems.exceptions[0]))

    def _warn(self, cause: str) -> None:
        if self._clock.now() - self._warned_at > _BETWEEN_WARNINGS:
            self._warned_at = self._clock.now()
            log.warning("a notice was not sent: %s", cause)
