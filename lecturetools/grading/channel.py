"""A worker's end of its pipes to the grader: one JSON object on each line."""

import builtins
import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from lecturetools.grading import wire


class Channel:
    """It carries out the grader's orders, and lets this process call a function in another worker."""

    def __init__(self) -> None:
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):  # so that print and input cannot disturb the pipes
            os.dup2(nowhere, standard)
        self.orders: dict[str, Callable] = {"call": self._called}
        self.by_name: Mapping[str, Any] = {}  # what another worker may call
        self._by_number: list[Callable] = []  # the functions that were passed to it as arguments
        self._lock = threading.RLock()

    def serve(self) -> dict[str, Any]:
        """Carry out orders until a reply arrives, and return that."""
        while "order" in (message := json.loads(self._incoming.readline())):
            try:
                reply = json.dumps({"value": self.orders[message["order"]](*message["args"])})
            except BaseException as error:
                kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
                reply = json.dumps({"error": [kind.__name__, str(error)[:400]]})
            self._send(reply)
        return message

    def call(self, target: str | int, /, *args: Any, **options: Any) -> Any:
        """Call the other worker's function, and return or raise what it does."""
        given = [list(each) if isinstance(each, Iterator) else each for each in args]
        with self._lock:
            encoded = wire.encode([given, options], self._offer)
            self._send(json.dumps({"order": "call", "args": [target, encoded]}))
            reply = self.serve()
        if "error" in reply:
            kind, text = reply["error"]
            raise (ValueError if kind.startswith("Unicode") else getattr(builtins, kind))(text)
        return wire.decode(reply["value"], self._stand_in)

    def _called(self, target: str | int, encoded: Any) -> Any:
        function = self.by_name[target] if isinstance(target, str) else self._by_number[target]
        args, options = wire.decode(encoded, self._stand_in)
        return wire.encode(function(*args, **options), self._offer)

    def _offer(self, function: Callable) -> int:
        self._by_number.append(function)
        return len(self._by_number) - 1

    def _stand_in(self, number: int) -> Callable:
        return partial(self.call, number)

    def _send(self, line: str) -> None:
        self._outgoing.write(line.encode() + b"\n")
        self._outgoing.flush()
