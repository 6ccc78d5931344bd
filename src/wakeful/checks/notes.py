"""One check's notes on every page. They stay packed until it concludes, to spare memory."""

import pickle
import threading
import zlib
from typing import Any

_IN_A_PACK = 500


class Notes:
    def __init__(self) -> None:
        self._urls: list[str] = []
        self._packs: list[bytes] = []
        self._loose: list[object] = []
        self._turn = threading.Lock()

    def add(self, url: str, note: object) -> None:
        with self._turn:
            self._urls.append(url)
            self._loose.append(note)
            if len(self._loose) == _IN_A_PACK:
                self._packs.append(zlib.compress(pickle.dumps(self._loose), 1))
                self._loose = []

    def by_page(self) -> dict[str, Any]:
        """In the order of the addresses."""
        notes = [note for pack in self._packs for note in pickle.loads(zlib.decompress(pack))]
        return dict(sorted(zip(self._urls, [*notes, *self._loose], strict=True)))
