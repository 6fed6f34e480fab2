"""The LLVM back end's entry point."""

from typing import Final

from anycc.backend.hosted.pieces import pieces_of
from anycc.backend.hosted.startup import add_startup
from anycc.backend.hosted.symbols import fixed_parameter_count, host_import, is_exported, output_names
from anycc.backend.llvm.code import declarations, function_body
from anycc.backend.llvm.syntax import SCALAR_NAMES, TYPE_NAMES, address_text
from anycc.ir.module import COLD, NO_INLINE, THREAD_LOCAL, Data, Import, Module, Symbol
from anycc.ir.packing import unpack
from anycc.ir.types import SCALARS, Scalar, value_type
from anycc.lib.builtin import Arch, Os
from anycc.lib.std.regions import region
from anycc.target.target import Target
from anycc.target.triple import llvm_triple, zig_options

_HEX_DIGITS: Final = b"0123456789ABCDEF"


def write_llvm(module: Module, target: Target, small: bool = False) -> bytes:
    """The text for a linked module. With `small`, LLVM optimises for size. Raises `UnsupportedProgram`."""
    startup = add_startup(module, target)
    unit = _Unit(module, target)
    unit.write(f'; Written by anycc.\ntarget triple = "{llvm_triple(target.triple)}"\n')
    # An access through a null pointer must fault as it does on .NET, not let LLVM drop the code around it.
    unit.write(f"attributes #0 = {{ nounwind null_pointer_is_valid{' minsize optsize' if small else ''} }}\n")
    unit.write(declarations(unit.word) + "declare void @abort() cold noreturn nounwind\n")
    unit.define_imports()
    for symbol in module.symbols:
        with region():
            unit.define(symbol)
    if startup is not None:
        unit.define_main(startup)
    if module.initialiser is not None:
        row = f"{{i32, ptr, ptr}} {{i32 65535, ptr @{unit.names[module.initialiser.index]}, ptr null}}"
        unit.write(f"@llvm.global_ctors = appending global [1 x {{i32, ptr, ptr}}] [{row}]\n")
    return bytes(unit.out)


def zig_arguments(target: Target, source: str, output: str, keep_symbols: bool = False) -> list[str]:
    """What follows `zig` to make a program of the text. zig builds its C library anew for each set of options."""
    options = ["-O2", "-Wno-override-module"] if keep_symbols else ["-O2", "-Wno-override-module", "-s"]
    return ["cc"] + zig_options(target.triple) + options + [source, "-o", output]


class _Unit:
    def __init__(self, module: Module, target: Target) -> None:
        self.module = module
        self.target = target
        self.names = output_names(module)
        self.word = TYPE_NAMES[module.pointer]
        self.out = bytearray()

    def write(self, text: str) -> None:
        self.out += text.encode("latin-1")

    def define(self, symbol: Symbol) -> None:
        if symbol.data is not None:
            self._define_data(symbol, symbol.data)
        elif symbol.body is not None:
            attributes = (" cold" if symbol.flags & COLD else "") + (" noinline" if symbol.flags & NO_INLINE else "")
            self.write(self._head(symbol) + attributes + function_body(unpack(self.module, symbol), self.names))

    def define_main(self, startup: Symbol) -> None:
        name = "__main_argc_argv" if self.target.triple.os is Os.WASI else "main"
        self.write(
            f"define signext i32 @{name}(i32 signext %argc, ptr %argv) #0 {{\n"
            f"%words = ptrtoint ptr %argv to {self.word}\n"
            f"%status = call i32 @{self.names[startup.index]}(i32 %argc, {self.word} %words)\n"
            "ret i32 %status\n}\n"
        )

    def _linkage(self, symbol: Symbol) -> str:
        return "" if is_exported(self.module, symbol) else "internal "

    def _head(self, symbol: Symbol) -> str:
        signature = symbol.signature
        assert signature is not None
        params = ", ".join([f"{TYPE_NAMES[ty]} %v{index}" for index, ty in enumerate(signature.params)])
        return f"define {self._linkage(symbol)}{TYPE_NAMES[signature.result]} @{self.names[symbol.index]}({params}) #0"

    # Data

    def _define_data(self, symbol: Symbol, data: Data) -> None:
        types: list[str] = []
        values: list[str] = []
        for piece in pieces_of(data, self.module.model.pointer_size):
            relocation = piece.relocation
            if relocation is not None:
                types.append("ptr")
                values.append("ptr " + address_text(self.names, relocation.symbol, relocation.addend))
                continue
            if piece.contents:
                types.append(f"[{len(piece.contents)} x i8]")
                values.append(f'{types[-1]} c"{_escaped(piece.contents)}"')
            if piece.size > len(piece.contents):
                types.append(f"[{piece.size - len(piece.contents)} x i8]")
                values.append(f"{types[-1]} zeroinitializer")
        storage = self._linkage(symbol) + ("thread_local " if symbol.flags & THREAD_LOCAL else "")
        kind = "constant" if data.read_only else "global"
        contents = f"<{{{', '.join(types)}}}> <{{{', '.join(values)}}}>" if len(values) > 1 else values[0]
        self.write(f"@{self.names[symbol.index]} = {storage}{kind} {contents}, align {data.align}\n")

    # Imports

    def define_imports(self) -> None:
        """Each import is a function with the IR's types, around a call of the host's with C's."""
        declared = {"abort"}
        for symbol in self.module.symbols:
            foreign = host_import(symbol)
            if foreign is None:
                continue
            if foreign.name not in declared:
                declared.add(foreign.name)
                result = self._extension(foreign.result) + SCALAR_NAMES[foreign.result]
                self.write(f"declare {result} @{foreign.name}({self._parameters(foreign, True)}) nounwind\n")
            self.write(f"{self._head(symbol)} alwaysinline {{\n{self._host_call(foreign)}}}\n")

    def _parameters(self, foreign: Import, with_extensions: bool) -> str:
        params = [
            f"{SCALAR_NAMES[param]} {self._extension(param) if with_extensions else ''}".rstrip(" ")
            for param in foreign.params
        ]
        fixed = fixed_parameter_count(foreign)
        return ", ".join(params[:fixed] + ["..."] if fixed >= 0 else params)

    def _host_call(self, foreign: Import) -> str:
        lines: list[str] = []
        arguments: list[str] = []
        for index, param in enumerate(foreign.params):
            ours = TYPE_NAMES[value_type(param, self.module.model)]
            theirs = SCALAR_NAMES[param]
            cast = "bitcast" if ours == theirs else "inttoptr" if param is Scalar.POINTER else "trunc"
            lines.append(f"%a{index} = {cast} {ours} %v{index} to {theirs}\n")
            arguments.append(f"{theirs} {self._extension(param)}%a{index}")
        theirs = SCALAR_NAMES[foreign.result]
        extension = self._extension(foreign.result)
        call = f"call {extension}{theirs} ({self._parameters(foreign, False)}) @{foreign.name}({', '.join(arguments)})"
        if foreign.result is Scalar.VOID:
            return "".join(lines) + f"{call}\nret void\n"
        ours = TYPE_NAMES[value_type(foreign.result, self.module.model)]
        widen = "sext" if extension == "signext " else "zext"
        cast = "bitcast" if ours == theirs else "ptrtoint" if foreign.result is Scalar.POINTER else widen
        return "".join(lines) + f"%result = {call}\n%ours = {cast} {theirs} %result to {ours}\nret {ours} %ours\n"

    def _extension(self, scalar: Scalar) -> str:
        """How the C calling convention fills the rest of a narrow integer's register."""
        if scalar is Scalar.U32:
            cpu = self.target.triple.cpu
            return "signext " if cpu is not None and cpu.arch in (Arch.RISCV, Arch.MIPS, Arch.LOONGARCH) else "zeroext "
        if scalar in (Scalar.I8, Scalar.I16, Scalar.I32):
            return "signext "
        return "zeroext " if 0 < SCALARS[scalar].size < 4 else ""


def _escaped(contents: bytes) -> str:
    text = bytearray()
    for byte in contents:
        if 32 <= byte < 127 and byte not in (34, 92):
            text.append(byte)
        else:
            text.append(92)
            text.append(_HEX_DIGITS[byte >> 4])
            text.append(_HEX_DIGITS[byte & 15])
    return text.decode("latin-1")
