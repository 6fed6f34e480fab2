"""A small IL assembler, so that the back end's own routines read as IL.

Statements end at a line break or `;`. Operands are in the notation of `notation.py`, or `#` and a token.
    name:                       a label
    .local TYPE name            a local, which ldloc, stloc and ldloca then name
    .catch START HANDLER END TYPE, .finally START HANDLER END
    ldc N                       the shortest load of an int32
    newobj OWNER(TYPES)
"""

from typing import Final

from anycc.backend.cil import code as forms
from anycc.backend.cil.code import Code, Handler
from anycc.backend.cil.metadata import METHOD_FLAGS, Metadata
from anycc.backend.cil.notation import Notation
from anycc.backend.cil.opcodes import BR, LEAVE, OPCODES, SWITCH
from anycc.backend.cil.signatures import method_signature

_LOCAL_ACCESS: Final = {"ldloc": forms.LOAD_LOCAL, "stloc": forms.STORE_LOCAL, "ldloca": forms.LOCAL_ADDRESS}
_ARGUMENT_ACCESS: Final = {
    "ldarg": forms.LOAD_ARGUMENT,
    "starg": forms.STORE_ARGUMENT,
    "ldarga": forms.ARGUMENT_ADDRESS,
}


class Assembler:
    """Appends to one method's code, in as many pieces as the caller likes."""

    def __init__(self, metadata: Metadata, code: Code) -> None:
        self.metadata = metadata
        self.code = code
        self.arguments: dict[str, int] = {}
        self._locals: dict[str, int] = {}
        self._labels: dict[str, int] = {}

    def emit(self, text: str) -> None:
        for line in text.split("\n"):
            for statement in line.split(";"):
                statement = statement.strip(" ")
                if statement:
                    self._statement(statement)

    def load_string(self, text: str) -> None:
        self.code.op_with(OPCODES["ldstr"], self.metadata.tables.user_string(text))

    def add_local(self, name: str, signature: bytes) -> None:
        self._locals[name] = self.code.new_local(signature)

    def _label(self, name: str) -> int:
        if name not in self._labels:
            self._labels[name] = self.code.new_label()
        return self._labels[name]

    def _statement(self, statement: str) -> None:
        name = statement.split(" ")[0]
        operand = statement[len(name) + 1 :]
        if name.endswith(":"):
            self.code.place(self._label(name[:-1]))
            self.emit(operand)
        elif name.startswith("."):
            self._directive(name, Notation(self.metadata, operand))
        elif name == "ldc":
            self.code.int32(int(operand))
        elif name == "ldc.i8":
            self.code.int64(int(operand))
        elif name == "ldstr":
            self.load_string(operand)
        elif name == "unaligned.":
            self.code.unaligned()
        elif name in _LOCAL_ACCESS:
            self.code.variable(_LOCAL_ACCESS[name], self._locals[operand])
        elif name in _ARGUMENT_ACCESS:
            index = self.arguments[operand] if operand in self.arguments else int(operand)
            self.code.variable(_ARGUMENT_ACCESS[name], index)
        elif not operand:
            self.code.op(OPCODES[name])
        elif BR <= OPCODES[name] < SWITCH or OPCODES[name] == LEAVE:
            self.code.branch(OPCODES[name], self._label(operand))
        else:
            self.code.op_with(OPCODES[name], self._token(name, operand))

    def _directive(self, name: str, operands: Notation) -> None:
        if name == ".local":
            signature = operands.type().signature
            self.add_local(operands.word(), signature)
        else:
            labels = [self._label(operands.word()) for _ in range(3)]
            caught = self.metadata.type_token(operands.owner().signature) if name == ".catch" else 0
            self.code.handlers.append(Handler(labels[0], labels[1], labels[2], caught))

    def _token(self, name: str, operand: str) -> int:
        if operand.startswith("#"):
            return int(operand[1:])
        notation = Notation(self.metadata, operand)
        if name == "newobj":
            return notation.constructor().token
        if name == "calli":
            return self.metadata.signature_token(notation.signature())
        if name in ("call", "callvirt", "ldftn"):
            return notation.method().token
        if "fld" in name:
            return notation.field().token
        return self.metadata.type_token(notation.owner().signature)


def define_method(metadata: Metadata, owner: int, header: str, body: str) -> int:
    """Add a whole method. The header is `FLAGS TYPE NAME(TYPE name, ...)`."""
    assembler = Assembler(metadata, Code())
    method = declare_method(assembler, owner, header)
    assembler.emit(body)
    metadata.set_body(method, assembler.code)
    return method


def declare_method(assembler: Assembler, owner: int, header: str) -> int:
    """Declare a method, and let the assembler know its arguments by name."""
    metadata = assembler.metadata
    notation = Notation(metadata, header)
    flags: list[str] = []
    while notation.peek_word() in METHOD_FLAGS:
        flags.append(notation.word())
    has_this = "static" not in flags
    result = notation.type().signature
    name = notation.word()
    notation.expect("(")
    types: list[bytes] = []
    names: list[str] = []
    while not notation.accept(")"):
        types.append(notation.type().signature)
        names.append(notation.word())
        notation.accept(",")
    method = metadata.add_method(owner, " ".join(flags), name, method_signature(result, types, has_this))
    assembler.arguments["this"] = 0
    for index, parameter in enumerate(names):
        metadata.add_parameter(index, parameter)
        assembler.arguments[parameter] = index + (1 if has_this else 0)
    return method
