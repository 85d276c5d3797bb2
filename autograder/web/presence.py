"""Which answers are open in someone's browser. It is only advice: a clash is still caught when a mark is saved."""

import threading
import time
from dataclasses import dataclass

_LEASE_SECONDS = 150  # a browser wakes a tab in the background only once a minute


@dataclass(frozen=True)
class _Open:
    marker: str
    question: str
    key: str
    until: float


class Presence:
    def __init__(self) -> None:
        self.lock = threading.RLock()  # held from choosing an answer until it is claimed
        self._tabs: dict[str, _Open] = {}

    def claim(self, tab: str, marker: str, question: str, key: str) -> None:
        with self.lock:
            self._tabs[tab] = _Open(marker, question, key, time.monotonic() + _LEASE_SECONDS)

    def release(self, tab: str) -> None:
        with self.lock:
            self._tabs.pop(tab, None)

    def others(self, marker: str, question: str) -> dict[str, str]:
        """Who else has which submission open, by its key."""
        with self.lock:
            self._tabs = {tab: each for tab, each in self._tabs.items() if each.until > time.monotonic()}
            tabs = self._tabs.values()
            return {each.key: each.marker for each in tabs if each.question == question and each.marker != marker}
