"""One method body under construction: instructions in their shortest forms, labels, locals and handlers."""

from dataclasses import dataclass
from typing import Final

from anycc.backend.cil.encoding import pad_to, put, put_each
from anycc.backend.cil.opcodes import BR, CONV_I8, CONV_U8, LEAVE, OPCODES, SWITCH, UNALIGNED

_LDC_0: Final = OPCODES["ldc.i4.0"]
_LDC_SHORT: Final = OPCODES["ldc.i4.s"]
_LDC_I4: Final = OPCODES["ldc.i4"]
_LDC_I8: Final = OPCODES["ldc.i8"]
_SHORT_BRANCH_DISTANCE: Final = 13  # From the opcode of a branch back to that of its short form.
_RELAXATION_ROUNDS: Final = 2


@dataclass(frozen=True)
class Access:
    """The forms of one way to reach a local or an argument; `tiny` is the first of four without operand, or 0."""

    tiny: int
    short: int
    long: int


LOAD_LOCAL: Final = Access(OPCODES["ldloc.0"], OPCODES["ldloc.s"], OPCODES["ldloc"])
STORE_LOCAL: Final = Access(OPCODES["stloc.0"], OPCODES["stloc.s"], OPCODES["stloc"])
LOCAL_ADDRESS: Final = Access(0, OPCODES["ldloca.s"], OPCODES["ldloca"])
LOAD_ARGUMENT: Final = Access(OPCODES["ldarg.0"], OPCODES["ldarg.s"], OPCODES["ldarg"])
STORE_ARGUMENT: Final = Access(0, OPCODES["starg.s"], OPCODES["starg"])
ARGUMENT_ADDRESS: Final = Access(0, OPCODES["ldarga.s"], OPCODES["ldarga"])


@dataclass(eq=False, slots=True)
class Handler:
    """Labels: the protected code runs from `start` to `handler`, and the handler from there to `end`."""

    start: int
    handler: int
    end: int
    caught_type: int  # A token, or 0 for a finally block.


@dataclass(eq=False, slots=True)
class _Jump:
    position: int
    opcode: int
    target: int
    table: list[int] | None
    size: int


class Code:
    """Jumps are kept apart from the other instructions until `write_body` knows how long each must be."""

    def __init__(self) -> None:
        self.locals: list[bytes] = []
        self.handlers: list[Handler] = []
        self.max_stack = 8
        self.zeroes_locals = False
        self.source_marks: list[tuple[int, int]] = []  # A label, and the position of the source that starts there.
        self.local_names: dict[int, str] = {}
        self.size = 0  # Of the instructions, once they are written.
        self._bytes = bytearray()
        self._jumps: list[_Jump] = []
        self._label_positions: list[int] = []
        self._jumps_before_label: list[int] = []
        self._jump_bytes: list[int] = []  # For each n, the size of the first n jumps together.

    def op(self, opcode: int) -> None:
        if opcode > 0xFF:
            self._bytes.append(0xFE)
        self._bytes.append(opcode & 0xFF)

    def ops(self, opcodes: list[int]) -> None:
        for opcode in opcodes:
            self.op(opcode)

    def op_with(self, opcode: int, operand: int, size: int = 4) -> None:
        self.op(opcode)
        put(self._bytes, operand, size)

    def unaligned(self) -> None:
        self.op_with(UNALIGNED, 1, 1)

    def int32(self, value: int) -> None:
        if -1 <= value <= 8:
            self.op(_LDC_0 + value)
        elif -128 <= value <= 127:
            self.op(_LDC_SHORT)
            self._bytes.append(value & 0xFF)
        else:
            self.op_with(_LDC_I4, value)

    def int64(self, value: int) -> None:
        if not -0x80000000 <= value <= 0xFFFFFFFF:
            self.op_with(_LDC_I8, value, 8)
        else:
            self.int32(value)
            self.op(CONV_I8 if value <= 0x7FFFFFFF else CONV_U8)

    def new_local(self, signature: bytes) -> int:
        self.locals.append(signature)
        return len(self.locals) - 1

    def variable(self, access: Access, index: int) -> None:
        if index < 4 and access.tiny:
            self.op(access.tiny + index)
        elif index < 256:
            self.op(access.short)
            self._bytes.append(index)
        else:
            self.op_with(access.long, index, 2)

    def new_label(self) -> int:
        self._label_positions.append(-1)
        self._jumps_before_label.append(0)
        return len(self._label_positions) - 1

    def place(self, label: int) -> None:
        self._label_positions[label] = len(self._bytes)
        self._jumps_before_label[label] = len(self._jumps)

    def mark_source(self, position: int) -> None:
        label = self.new_label()
        self.place(label)
        self.source_marks.append((label, position))

    def branch(self, opcode: int, label: int) -> None:
        self._jumps.append(_Jump(len(self._bytes), opcode, label, None, 5))

    def jump(self, label: int) -> None:
        self.branch(BR, label)

    def switch(self, labels: list[int]) -> None:
        self._jumps.append(_Jump(len(self._bytes), SWITCH, -1, labels, 5 + 4 * len(labels)))

    def offset_of(self, label: int) -> int:
        """Where a label ended up; valid after `write_body`."""
        assert self._label_positions[label] >= 0, "a label was never placed"
        return self._label_positions[label] + self._jump_bytes[self._jumps_before_label[label]]

    def _instructions(self) -> bytearray:
        self._measure_jumps()
        for _ in range(_RELAXATION_ROUNDS):
            self._shorten_jumps()
            self._measure_jumps()
        out = bytearray()
        copied = 0
        for jump in self._jumps:
            out.extend(self._bytes[copied : jump.position])
            copied = jump.position
            end = len(out) + jump.size
            if jump.table is not None:
                out.append(SWITCH)
                put(out, len(jump.table), 4)
                put_each(out, [self.offset_of(label) - end for label in jump.table], 4)
            else:
                short_form = LEAVE + 1 if jump.opcode == LEAVE else jump.opcode - _SHORT_BRANCH_DISTANCE
                out.append(short_form if jump.size == 2 else jump.opcode)
                put(out, self.offset_of(jump.target) - end, jump.size - 1)
        out.extend(self._bytes[copied:])
        return out

    def write_body(self, out: bytearray, locals_token: int) -> int:
        """Append the header, the instructions and the handlers; give the offset. [ECMA-335 II.25.4]"""
        instructions = self._instructions()
        self.size = len(instructions)
        is_tiny = len(instructions) < 64 and self.max_stack <= 8 and locals_token == 0 and not self.handlers
        if not is_tiny:
            pad_to(out, 4)
        offset = len(out)
        if is_tiny:
            out.append(len(instructions) << 2 | 2)
        else:
            flags = 0x3003 | (0x08 if self.handlers else 0) | (0x10 if self.zeroes_locals else 0)
            put_each(out, [flags, self.max_stack], 2)
            put_each(out, [len(instructions), locals_token], 4)
        out.extend(instructions)
        if self.handlers:
            pad_to(out, 4)
            put(out, (4 + 24 * len(self.handlers)) << 8 | 0x41, 4)
        for handler in self.handlers:
            start = self.offset_of(handler.start)
            middle = self.offset_of(handler.handler)
            end = self.offset_of(handler.end)
            kind = 0 if handler.caught_type else 2
            put_each(out, [kind, start, middle - start, middle, end - middle, handler.caught_type], 4)
        return offset

    def _measure_jumps(self) -> None:
        total = 0
        self._jump_bytes = [0]
        for jump in self._jumps:
            total += jump.size
            self._jump_bytes.append(total)

    def _shorten_jumps(self) -> None:
        """Shortening one jump never lengthens another, so stale measures are safe."""
        for index, jump in enumerate(self._jumps):
            if jump.size == 5 and jump.table is None:
                distance = self.offset_of(jump.target) - (jump.position + self._jump_bytes[index + 1])
                if -131 <= distance <= 127:
                    jump.size = 2
