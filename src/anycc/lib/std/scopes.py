"""The compiled side of `regions`. Neither kind of scope allocates: each is a region's header under another type."""

from anycc.lib.std import heap
from anycc.lib.std.memory import address_of, reinterpret
from anycc.lib.std.strings import as_str


class NewRegion:
    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            heap.free_region()
        else:
            heap.merge_region()


class Visit:
    """A stay in another region. It points at the region to go back to."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        heap.switch_to(reinterpret(heap.Region, self))


def region() -> NewRegion:
    return reinterpret(NewRegion, heap.begin_region())


def region_of(older: object) -> Visit:
    return reinterpret(Visit, heap.switch_to(_home(address_of(older))))


def _home(address: int) -> heap.Region:
    home = heap.region_at(address)
    return heap.root_region() if home is None else home


def copy_text(text: str) -> str:
    return as_str(text).slice()
