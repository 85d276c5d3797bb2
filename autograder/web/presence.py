"""Which answers are open in someone's browser. It is only advice: a clash is still caught when a mark is saved."""

import threading
import time
from collections import defaultdict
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

    def elsewhere(self, tab: str, question: str) -> dict[str, set[str]]:
        """Who has each submission open in another tab, by its key."""
        markers = defaultdict(set)
        with self.lock:
            self._tabs = {name: each for name, each in self._tabs.items() if each.until > time.monotonic()}
            for each in (each for name, each in self._tabs.items() if name != tab and each.question == question):
                markers[each.key].add(each.marker)
        return dict(markers)
