"""Bind `__cli_import` declarations, as `docs/cli-import.md` describes them.

An import that needs no conversions is called directly. Any other gets a method with the C function's signature.
"""

from typing import Final

from anycc.backend.cil import signatures
from anycc.backend.cil.assembler import Assembler
from anycc.backend.cil.byte_scans import BYTE_SCANS, VECTORS_IN_GROUP, scan_code, vector_size_code
from anycc.backend.cil.code import Code
from anycc.backend.cil.notation import CliType, Member, Notation, NotationError, Passing
from anycc.backend.cil.routines import MARSHAL
from anycc.backend.cil.signatures import NINT, OBJECT, VOID, method_signature
from anycc.backend.cil.storage import Area
from anycc.backend.cil.support import SCALAR_NAMES, VALUE_TYPES, function_signature
from anycc.backend.cil.translation import Translation
from anycc.backend.cil.vector_routines import define_vector_routine
from anycc.ir.module import Import, ImportKind, Symbol
from anycc.ir.types import SCALARS, Scalar, value_type

_CONVERSIONS: Final = {
    signatures.CHAR: "conv.u2",
    signatures.INT8: "conv.i1",
    signatures.UINT8: "conv.u1",
    signatures.INT16: "conv.i2",
    signatures.UINT16: "conv.u2",
    signatures.INT32: "conv.i4",
    signatures.UINT32: "conv.u4",
    signatures.FLOAT32: "conv.r4",
    signatures.FLOAT64: "conv.r8",
}
_SIGNED: Final = [signatures.INT8, signatures.INT16, signatures.INT32, signatures.INT64]
_FLOATS: Final = [signatures.FLOAT32, signatures.FLOAT64]
_ROUTINE_IMPORTS: Final = {"release": "Release", "prefetch": "Prefetch"}
_CLOSURE_METHODS: Final = {Passing.DELEGATE: "run", Passing.HANDLER: "handle", Passing.EVENT: "event"}


def bind_import(translation: Translation, symbol: Symbol, foreign: Import) -> int:
    """The token that a call of `symbol` names: a method, or for `modern` a field."""
    if foreign.kind is ImportKind.HOST:
        raise translation.error(symbol, f"'{symbol.name}' is a function of the host's C library, which .NET lacks")
    if symbol.name.startswith("vector.") and foreign.name.startswith("vector "):
        if foreign.name not in translation.vector_routines:
            translation.vector_routines[foreign.name] = define_vector_routine(translation, symbol, foreign)
        return translation.vector_routines[foreign.name]
    try:
        return _Binder(translation, symbol, foreign).bind()
    except NotationError as error:
        raise translation.error(symbol, f"in the __cli_import of '{symbol.name}': {error.message}") from None


def _full_form(foreign: Import) -> str:
    if "::" not in foreign.name or " " in foreign.name.strip(" "):
        return foreign.name
    parameters = ", ".join([SCALAR_NAMES[scalar] for scalar in foreign.params])
    return f"{SCALAR_NAMES[foreign.result]} {foreign.name}({parameters})"


def _conversion(source: bytes, target: bytes) -> str:
    """Instructions that convert a number as C would. Pointers and `nint` count as unsigned."""
    if source == target:
        return ""
    if target == signatures.BOOL:
        zero = "ldc 0; conv.r8" if source in _FLOATS else "ldc 0; " + _conversion(signatures.INT32, source)
        return f"{zero}; ceq; ldc 0; ceq"
    is_signed = source in _SIGNED or (source in _FLOATS and target in _SIGNED)
    if target in _FLOATS and not is_signed and source not in _FLOATS:
        return "conv.r.un; " + _CONVERSIONS[target]
    if target in _CONVERSIONS:
        return _CONVERSIONS[target]
    if target in (signatures.INT64, signatures.UINT64):
        return "conv.i8" if is_signed else "conv.u8"
    return "conv.i" if is_signed else "conv.u"


class _Binder:
    def __init__(self, translation: Translation, symbol: Symbol, foreign: Import) -> None:
        self._translation = translation
        self._metadata = translation.metadata
        self._symbol = symbol
        self._foreign = foreign
        self._notation = Notation(self._metadata, _full_form(foreign))
        self._notation.references = translation.options.references
        self._assembler = Assembler(self._metadata, Code())
        self._next_argument = 0
        self._catches = False

    def bind(self) -> int:
        notation = self._notation
        self._catches = notation.accept_word("try")
        if self._catches:
            self._emit("start:")
        direct = self._operation()
        notation.expect_end()
        if self._catches:
            self._catch()
        else:
            self._emit("ret")
        given = len(self._foreign.params)
        if self._next_argument != given:
            raise NotationError(f"it takes {self._next_argument} C parameters, but the prototype has {given}")
        if direct and not self._catches and self._translation.storage.areas[self._symbol.index] is Area.NOWHERE:
            return direct
        signature = self._symbol.signature
        assert signature is not None
        flags = "assembly static" if self._catches else "assembly static aggressiveinlining"
        owner = self._translation.support.routine_class
        method = self._metadata.add_method(owner, flags, self._symbol.name, function_signature(signature))
        self._assembler.code.max_stack = max(8, given + 4)
        self._metadata.set_body(method, self._assembler.code)
        return method

    def _operation(self) -> int:
        """Write the import's code. If one instruction could do it all, give that instruction's token."""
        notation = self._notation
        handle = CliType(OBJECT, Passing.HANDLE, OBJECT)
        if notation.accept_word("modern"):
            self._emit("ldsfld $modern")
            self._give_number(signatures.BOOL)
            return self._translation.support.modern if self._foreign.result is Scalar.I32 else 0
        if notation.accept_word("debug"):
            self._emit(f"ldc {1 if self._translation.options.debug else 0}")
            self._give_number(signatures.BOOL)
        elif notation.peek_word() in _ROUTINE_IMPORTS:
            self._take_number(NINT)
            self._emit(f"call @{_ROUTINE_IMPORTS[notation.word()]}")
            self._give_number(VOID)
        elif notation.accept_word("vector_size"):
            self._emit(vector_size_code())
            self._give_number(signatures.INT32)
        elif notation.accept_word("mark"):
            self._mark(VECTORS_IN_GROUP if notation.accept_word("group") else 1, notation.word())
        elif notation.accept_word("is"):
            self._take(handle)
            self._emit(f"isinst {self._token(notation.owner())}; ldnull; cgt.un")
            self._give_number(signatures.BOOL)
        elif notation.accept_word("newarr"):
            self._take_number(signatures.INT32)
            self._emit(f"newarr {self._token(notation.type())}")
            self._give(handle)
        elif notation.accept_word("field"):
            member = notation.field()
            self._take_inputs(member, member.has_this)
            self._emit(f"{'ldfld' if member.has_this else 'ldsfld'} #{member.token}")
            self._give(member.result)
        elif notation.accept_word("new"):
            member = notation.constructor()
            self._take_inputs(member, False)
            self._emit(f"newobj #{member.token}")
            self._give(member.owner)
        else:
            return self._call(notation.method())
        return 0

    def _mark(self, vectors: int, test: str) -> None:
        if test not in BYTE_SCANS:
            raise NotationError(f"'{test}' is not a test that 'mark' knows")
        scan = BYTE_SCANS[test]
        for name, operand in [("first", NINT), ("second", signatures.UINT8 if scan.takes_byte else NINT)]:
            self._assembler.add_local(name, operand)
            self._take_number(operand)
            self._emit(f"stloc {name}")
        self._emit(scan_code(scan, vectors))
        self._give_number(signatures.UINT64)

    def _call(self, member: Member) -> int:
        self._take_inputs(member, member.has_this)
        is_virtual = member.has_this and member.owner.passing is Passing.HANDLE
        self._emit(f"{'callvirt' if is_virtual else 'call'} #{member.token}")
        self._give(member.result)
        c_types = [self._c_type(scalar) for scalar in [self._foreign.result] + self._foreign.params]
        own_types = [part.signature for part in [member.result] + member.parameters]
        is_plain = all(part.passing is Passing.SCALAR for part in [member.result] + member.parameters)
        is_direct = is_plain and c_types == own_types and not member.has_this and not self._notation.names_assembly
        return member.token if is_direct else 0

    def _catch(self) -> None:
        result = VALUE_TYPES[value_type(self._foreign.result, self._translation.module.model)]
        size = self._translation.pointer_size
        self._assembler.code.zeroes_locals = True
        self._assembler.add_local("error", NINT)
        if result != VOID:
            self._assembler.add_local("result", result)
            self._emit("stloc result")
        self._emit("leave done; caught: call @NewHandle; stloc error; leave done; done:")
        self._emit(".catch start caught done System.Exception")
        self._take_number(NINT)
        self._emit(f"ldloc error; conv.u{size}; stind.i{size}; {'' if result == VOID else 'ldloc result'}; ret")

    def _take_inputs(self, member: Member, has_this: bool) -> None:
        owner = member.owner
        if has_this and owner.passing is Passing.BITS:
            self._emit(f"ldarga {self._claim_argument()}")
        elif has_this and owner.passing is Passing.BOXED:
            self._take_number(NINT)
            self._emit(f"call @Target; unbox {self._token(owner)}")
        elif has_this:
            self._take(owner)
        for parameter in member.parameters:
            self._take(parameter)

    def _take(self, wanted: CliType) -> None:
        """Push the next C argument or two as a value of this type."""
        passing = wanted.passing
        if passing is Passing.SCALAR:
            self._take_number(wanted.actual)
        elif passing is Passing.ENUM:
            self._take_number(signatures.INT32)
        elif passing is Passing.BITS:
            self._emit(f"ldarga {self._claim_argument()}; ldobj {self._token(wanted)}")
        elif passing is Passing.UTF8:
            self._take_number(NINT)
            self._emit(f"call string {MARSHAL}::PtrToStringUTF8(nint)")
        elif passing is Passing.SPAN:
            self._take_number(NINT)
            self._take_number(signatures.INT32)
            self._construct(wanted, [signatures.POINTER + VOID, signatures.INT32])
        elif passing in _CLOSURE_METHODS:
            size = self._translation.pointer_size
            self._take_number(NINT)
            self._take_number(NINT)
            self._emit(f"newobj $newClosure{size}; ldftn ${_CLOSURE_METHODS[passing]}{size}")
            self._construct(wanted, [OBJECT, NINT])
        else:
            self._take_number(NINT)
            self._emit("call @Target" + ("" if wanted.actual == OBJECT else f"; unbox.any {self._token(wanted)}"))

    def _give(self, found: CliType) -> None:
        """Turn the value on the stack into the C result."""
        passing = found.passing
        if passing is Passing.SCALAR or self._foreign.result is Scalar.VOID:
            self._give_number(found.actual)
        elif passing is Passing.ENUM:
            self._give_number(signatures.INT32)
        elif passing is Passing.BITS:
            size = SCALARS[self._foreign.result].size or self._translation.pointer_size
            self._assembler.add_local("bits", found.actual)
            self._emit(f"stloc bits; ldloca bits; ldind.i{size}")
        elif passing is Passing.HANDLE or passing is Passing.BOXED:
            self._emit((f"box {self._token(found)}; " if passing is Passing.BOXED else "") + "call @NewHandle")
            self._give_number(NINT)
        else:
            raise NotationError("the result has a type that only a parameter can have")

    def _claim_argument(self) -> int:
        self._next_argument += 1
        return self._next_argument - 1

    def _take_number(self, target: bytes) -> None:
        index = self._claim_argument()
        if index < len(self._foreign.params):
            self._emit(f"ldarg {index}; {_conversion(self._c_type(self._foreign.params[index]), target)}")

    def _give_number(self, source: bytes) -> None:
        if self._foreign.result is Scalar.VOID:
            self._emit("" if source == VOID else "pop")
        elif source == VOID:
            raise NotationError("it gives no result, but the prototype has one")
        else:
            self._emit(_conversion(source, self._c_type(self._foreign.result)))

    def _c_type(self, scalar: Scalar) -> bytes:
        if scalar is Scalar.POINTER:
            return signatures.UINT64 if self._translation.pointer_size == 8 else signatures.UINT32
        return signatures.PRIMITIVE_BY_NAME[SCALAR_NAMES[scalar]]

    def _construct(self, made: CliType, parameters: list[bytes]) -> None:
        owner = self._metadata.type_token(made.actual)
        self._emit(f"newobj #{self._metadata.member_ref(owner, '.ctor', method_signature(VOID, parameters, True))}")

    def _token(self, of: CliType) -> str:
        return f"#{self._metadata.type_token(of.actual)}"

    def _emit(self, text: str) -> None:
        self._translation.support.emit(self._assembler, text)
