"""Keeps a process's `Outages` informed. Each process asks whom it can reach, and tells the others over the bus."""

from collections.abc import Callable
from typing import Any, NamedTuple

from arena.base import bus
from arena.base.bus.messages import BusDown, CarryOn, Heard, RollCall, RollCalled
from arena.base.calls.outages import Outages, RoomState


class RollCaller:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.outages, self.clock = Outages(), clock
        self.askers: list[Callable[[bool], list[str]]] = []
        """Each asks some bots or pages for a sign of life, and names them. It is told whether to try hard."""
        self._owes_news = False
        self._handlers: dict[Any, Callable[[Any], object]] = {
            RollCall: self._on_call,
            RollCalled: lambda called: self.outages.add_witnesses(clock(), called.witnesses),
            Heard: self._on_heard,
            CarryOn: lambda _: self.outages.overrule(clock()),
            BusDown: lambda _: self.outages.resume(clock()),
        }
        for kind, handler in self._handlers.items():
            bus.subscribe(kind, handler)

    def close(self) -> None:
        for kind, handler in self._handlers.items():
            bus.unsubscribe(kind, handler)

    @property
    def room_is_out(self) -> bool:
        return self.outages.state(self.clock()) is RoomState.OUT

    def hear(self) -> None:
        self.outages.hear(self.clock())
        if self._owes_news:
            self._owes_news = False
            to_all(Heard())

    def call(self, *, urgent: bool) -> None:
        if self.outages.start_call(self.clock(), urgent=urgent):
            to_all(RollCall(urgent))

    def fault_stands(self, moment: float, *, patient: bool) -> bool:
        """If not yet, ask again soon."""
        if not (stands := self.outages.was_up(moment, self.clock(), patient=patient)):
            self.call(urgent=True)
        return stands

    def _on_heard(self, news: Heard) -> None:
        self._owes_news = False
        self.outages.hear(self.clock())

    def _on_call(self, call: RollCall) -> None:
        hard, self._owes_news = call.urgent or self._owes_news, True
        if witnesses := [name for ask in self.askers for name in ask(hard)]:
            to_all(RollCalled(witnesses[:2]))


def to_all(message: NamedTuple) -> None:
    bus.to_web(message)
    bus.to_workers(message)
