"""The C back end's entry point."""

from typing import Final

from anycc.backend.c.data import data_declarator, data_initialiser, data_type
from anycc.backend.c.expressions import TYPE_NAMES, Templates
from anycc.backend.c.prelude import HOST_FUNCTIONS, PRELUDE, SINGLE_THREADED, THREADED
from anycc.backend.c.statements import function_body
from anycc.backend.hosted.startup import add_startup
from anycc.backend.hosted.symbols import fixed_parameter_count, host_import, is_exported, output_names
from anycc.ir.module import COLD, NO_INLINE, THREAD_LOCAL, Import, Module, Symbol
from anycc.ir.packing import unpack
from anycc.ir.types import Scalar, value_type
from anycc.lib.std.regions import region
from anycc.target.target import Target

_HOST_TYPES: Final = {
    Scalar.VOID: "void",
    Scalar.I8: "i8",
    Scalar.U8: "u8",
    Scalar.I16: "i16",
    Scalar.U16: "u16",
    Scalar.I32: "i32",
    Scalar.I64: "i64",
    Scalar.F32: "f32",
    Scalar.F64: "f64",
    Scalar.BOOL: "_Bool",
    Scalar.U32: "u32",
    Scalar.U64: "u64",
    Scalar.POINTER: "void *",
}


def write_c(module: Module, target: Target) -> bytes:
    """One C99 file for a linked module. Raises `UnsupportedProgram`."""
    startup = add_startup(module, target)
    unit = _Unit(module)
    unit.write(PRELUDE + (THREADED if module.threaded else SINGLE_THREADED) + _machine_check(target))
    for symbol in module.symbols:
        with region():
            unit.declare(symbol)
    unit.define_imports()
    for symbol in module.symbols:
        with region():
            unit.define(symbol)
    if startup is not None:
        unit.write(f"int main(int argc,char **argv){{return (i32){unit.names[startup.index]}(argc,(up)argv);}}\n")
    return bytes(unit.out)


def _machine_check(target: Target) -> str:
    """Data is laid out already, so the file suits only machines of the target's pointer size and byte order."""
    model = target.model
    largest = f"UINT{8 * model.pointer_size}_MAX"
    order = "__ORDER_BIG_ENDIAN__" if model.big_endian else "__ORDER_LITTLE_ENDIAN__"
    return (
        f"#if UINTPTR_MAX != {largest} || (defined __BYTE_ORDER__ && __BYTE_ORDER__ != {order})\n"
        f'#error "this file is for {target.name()}; write it again with -target for this machine"\n'
        "#endif\n"
    )


class _Unit:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.names = output_names(module)
        self.templates = Templates()
        self.out = bytearray()

    def write(self, text: str) -> None:
        self.out += text.encode("latin-1")

    def declare(self, symbol: Symbol) -> None:
        name = self.names[symbol.index]
        if symbol.data is not None:
            self.write(data_type(self.module, symbol.data, name))
            self.write(f"{self._storage(symbol)}{data_declarator(self.module, symbol.data, name)};\n")
        elif symbol.body is not None:
            attributes = ("COLD " if symbol.flags & COLD else "") + ("NOINLINE " if symbol.flags & NO_INLINE else "")
            if symbol is self.module.initialiser:
                attributes += "__attribute((constructor)) "
            self.write(f"{attributes}{self._storage(symbol)}{self._head(symbol)};\n")

    def define(self, symbol: Symbol) -> None:
        data = symbol.data
        if data is not None and (data.contents or data.relocations):
            declarator = data_declarator(self.module, data, self.names[symbol.index])
            self.write(f"{self._storage(symbol)}{declarator}={data_initialiser(self.module, data, self.names)};\n")
        elif symbol.body is not None:
            self.write(self._storage(symbol) + self._head(symbol))
            self.write(function_body(unpack(self.module, symbol), self.names, self.templates))

    def define_imports(self) -> None:
        """Each import is a function with the IR's types, around a call of the host's with C's."""
        declared = HOST_FUNCTIONS.copy()
        for symbol in self.module.symbols:
            foreign = host_import(symbol)
            if foreign is None:
                continue
            types = [_HOST_TYPES[param] for param in foreign.params]
            if foreign.name not in declared:
                declared[foreign.name] = types
                self.write(_host_declaration(foreign))
            elif len(declared[foreign.name]) == len(types):  # A size may be an integer here and a pointer there.
                types = declared[foreign.name]
            arguments = ",".join([f"({cast})v{index}" for index, cast in enumerate(types)])
            call = f"{foreign.name}({arguments})"
            if foreign.result is not Scalar.VOID:
                call = f"return ({TYPE_NAMES[value_type(foreign.result, self.module.model)]}){call}"
            self.write(f"static {self._head(symbol)}{{{call};}}\n")

    def _storage(self, symbol: Symbol) -> str:
        linkage = "" if is_exported(self.module, symbol) else "static "
        return linkage + "THREAD_LOCAL " if symbol.flags & THREAD_LOCAL else linkage

    def _head(self, symbol: Symbol) -> str:
        signature = symbol.signature
        assert signature is not None
        params = ",".join([f"{TYPE_NAMES[ty]} v{index}" for index, ty in enumerate(signature.params)])
        return f"{TYPE_NAMES[signature.result]} {self.names[symbol.index]}({params if params else 'void'})"


def _host_declaration(foreign: Import) -> str:
    params = [_HOST_TYPES[param] for param in foreign.params]
    fixed = fixed_parameter_count(foreign)
    if fixed >= 0:
        params = params[:fixed] + ["..."]
    return f"{_HOST_TYPES[foreign.result]} {foreign.name}({','.join(params) if params else 'void'});\n"
