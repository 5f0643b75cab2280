"""Stands in for the id of a run that is slow to prepare, as when a pull request is fetched.

A client that ends such a call would start the run a second time, and pay for both.
"""

import asyncio
import secrets
from collections.abc import Callable

from rebuttal.hosts.mcp.replies import Reply


class NotReady(Exception):
    """The run has no id yet. The message is what the client's model is told."""

    def __init__(self, ticket: str, next_tool: str) -> None:
        super().__init__(
            "State: running. The run is still being prepared, and will start by itself.\n"
            f'Next: {next_tool}(id="{ticket}")'
        )
        self.ticket = ticket


class Tickets:
    """The runs that this server has prepared or is preparing."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._preparations: dict[str, asyncio.Task[Reply]] = {}

    def __contains__(self, id: str) -> bool:
        return id in self._preparations

    async def begin(self, prepare: Callable[[], Reply]) -> Reply:
        """The first reply of a new run. Raises NotReady if that takes too long."""
        ticket = f"preparing-{secrets.token_hex(4)}"
        self._preparations[ticket] = asyncio.create_task(asyncio.to_thread(prepare))
        reply = await self.redeem(ticket, "wait")
        del self._preparations[ticket]  # nobody was given it
        return reply

    async def redeem(self, ticket: str, next_tool: str) -> Reply:
        """Waits for a preparation once more, and leaves it going if it has not ended."""
        preparation = self._preparations[ticket]
        await asyncio.wait([preparation], timeout=self._patience)
        if not preparation.done():
            raise NotReady(ticket, next_tool)
        return preparation.result()
