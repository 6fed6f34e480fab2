"""Calls across a library's boundary: from .NET into a C function, and from C into a delegate."""

from typing import Final

from anycc.backend.cil import signatures
from anycc.backend.cil.api_arguments import ApiArguments, Parameter, Way, overloads_of
from anycc.backend.cil.api_types import ApiTypes, Declared, Pair, Public, system_type
from anycc.backend.cil.assembler import Assembler
from anycc.backend.cil.code import Code
from anycc.backend.cil.documentation import Documentation
from anycc.backend.cil.jumps import check_for_jump
from anycc.backend.cil.metadata import RUNTIME_LIBRARY
from anycc.backend.cil.signatures import NINT, VOID, field_signature, instantiated, method_signature, named_type
from anycc.backend.cil.startup import for_this_machine
from anycc.backend.cil.translation import Translation
from anycc.ir.api import ApiType, Form, Item
from anycc.ir.module import Symbol

_VAR_ARG: Final = f"valuetype [{RUNTIME_LIBRARY}]Anycc.Runtime.VarArg"


def _c_type(given: ApiType, pointer_size: int) -> bytes:
    if given.form is Form.VOID or given.form is Form.FLOAT:
        return VOID if given.form is Form.VOID else signatures.FLOAT32 if given.size == 4 else signatures.FLOAT64
    return signatures.INT64 if (pointer_size if given.form is Form.RECORD else given.size) == 8 else signatures.INT32


def _c_signature(function: ApiType, pointer_size: int) -> tuple[bytes, list[bytes]]:
    types = [_c_type(part.type, pointer_size) for part in function.parts]
    if function.is_variadic:
        types.append(signatures.INT64 if pointer_size == 8 else signatures.INT32)
    return (VOID, types) if function.inner.form is Form.RECORD else (types[0], types[1:])


class ApiCalls:
    def __init__(self, translations: list[Translation], types: ApiTypes, documentation: Documentation) -> None:
        self._translations = translations
        self._types = types
        self._metadata = types.metadata
        self._support = translations[0].support
        self._arguments = ApiArguments(self._support, types)
        self._documentation = documentation

    def define_function(self, owner: int, item: Item, function: Pair, symbols: list[Symbol]) -> None:
        """The function as C declares it, then overloads that take strings, spans and references."""
        parts = self._types.parts_of(function)
        for ways in overloads_of(function, not self._types.wide):
            parameters = [
                self._arguments.parameter(part.name, function.part(index + 1), parts[index + 1], ways[index])
                for index, part in enumerate(function.wide.parts[1:])
            ]
            self._define_overload(owner, item, function, parts[0], parameters, symbols)

    def define_delegate(self, declared: Declared) -> None:
        metadata = self._metadata
        function = declared.type
        parts = self._types.callback_parts(function)
        constructor = metadata.add_method(
            declared.token, "public runtime", ".ctor", method_signature(VOID, [signatures.OBJECT, NINT], True)
        )
        metadata.add_parameter(0, "target")
        metadata.add_parameter(1, "method")
        signature = method_signature(parts[0].signature, [part.signature for part in parts[1:]], True)
        invoke = metadata.add_method(declared.token, "public virtual newslot runtime", "Invoke", signature)
        for index, item in enumerate(function.wide.parts[1:]):
            metadata.add_parameter(index, item.name)
        if function.wide.is_variadic:
            metadata.add_parameter(len(parts) - 2, "__arguments")
        self._define_thunk(declared, parts, constructor, invoke, signature)

    def _define_overload(
        self, owner: int, item: Item, function: Pair, result: Public, inputs: list[Parameter], symbols: list[Symbol]
    ) -> None:
        metadata = self._metadata
        publics = [parameter.public for parameter in inputs]
        is_variadic = function.wide.is_variadic
        if is_variadic:
            publics.append(Public(signatures.ARRAY + self._types.runtime_type("VarArg"), "Anycc.Runtime.VarArg[]"))
        copies = [index for index, parameter in enumerate(inputs) if parameter.is_copied]
        signature = method_signature(result.signature, [public.signature for public in publics])
        flags = "public static" if copies or is_variadic else "public static aggressiveinlining"
        method = metadata.add_method(owner, flags, item.name, signature)
        self._arguments.rank(method, inputs)
        for index, parameter in enumerate(inputs):
            metadata.add_parameter(index, parameter.name)
        if is_variadic:
            metadata.add_attribute(metadata.add_parameter(len(inputs), "__arguments"), "System.ParamArrayAttribute", [])
        self._documentation.add_method(item.name, [public.name for public in publics], item.comment)

        assembler = self._assembler(len(inputs), result)
        assembler.code.zeroes_locals = len(copies) > 0 or is_variadic or any(each.is_pinned for each in inputs)
        setup = [self._arguments.hold(assembler, index, parameter) for index, parameter in enumerate(inputs)]
        cleanup = [self._arguments.release(index) for index in copies]
        if is_variadic:
            size = "sizeof nint" if len(symbols) > 1 else f"ldc {self._translations[0].pointer_size}"
            setup.append(f".local nint buffer; ldarg {len(inputs)}; {size}")
            setup.append(f"call nint {_VAR_ARG}::Pack({_VAR_ARG}[], int32); stloc buffer")
            cleanup.append(f"ldloc buffer; ldarg {len(inputs)}; call void {_VAR_ARG}::Release(nint, {_VAR_ARG}[])")
        calls = [
            self._call_of_c(
                side,
                function,
                result,
                inputs,
                0,
                "ldloc buffer; conv.u{size}; " if is_variadic else "",
                f"call #{self._translations[side].methods[symbol.index]}",
                check_for_jump(self._translations[side], symbol),
            )
            for side, symbol in enumerate(symbols)
        ]
        body = "; ".join(setup) + "; " + for_this_machine(calls, "call")
        if cleanup:
            body = (
                f"start: {body}; leave end; cleanup: {'; '.join(cleanup)}; endfinally; end: .finally start cleanup end"
            )
        self._finish(assembler, method, body, result)

    def _call_of_c(
        self,
        side: int,
        function: Pair,
        result: Public,
        inputs: list[Parameter],
        first: int,
        extra: str,
        call: str,
        check: str,
    ) -> str:
        """Call with the arguments from number `first` on, and leave the outcome in the local `result`."""
        size = self._translations[side].pointer_size
        given = function.narrow if side == 0 else function.wide
        lines = [f"ldloca result; conv.u{size}"] if given.inner.form is Form.RECORD else []
        for index, parameter in enumerate(inputs):
            if parameter.is_copied or parameter.is_pinned:
                lines.append(f"ldloc held{index}; conv.u{size}")
            elif parameter.type.form is Form.RECORD:
                lines.append(f"ldarga {first + index}; conv.u{size}")
            else:
                convert = self._types.to_c(given.parts[index + 1].type, parameter.public, size)
                lines.append(f"ldarg {first + index}; {convert}")
        lines.append(extra.replace("{size}", str(size)) + call)
        if given.inner.form not in (Form.VOID, Form.RECORD):
            lines.append(f"{self._types.from_c(given.inner, result)}; stloc result")
        return "; ".join(lines + [check])

    def _assembler(self, argument_count: int, result: Public) -> Assembler:
        assembler = Assembler(self._metadata, Code())
        assembler.code.max_stack = argument_count + 8
        if result.signature != VOID:
            assembler.add_local("result", result.signature)
        return assembler

    def _finish(self, assembler: Assembler, method: int, body: str, result: Public) -> None:
        self._support.emit(assembler, body + ("; ret" if result.signature == VOID else "; ldloc result; ret"))
        self._metadata.set_body(method, assembler.code)

    def _define_thunk(self, declared: Declared, parts: list[Public], new: int, invoke: int, signature: bytes) -> None:
        """`runtime_library.py` explains thunks. Inside a generic type, members are named through its instance."""
        metadata = self._metadata
        owner = declared.thunk
        instance = metadata.type_token(instantiated(named_type(owner, False), [signatures.TYPE_VARIABLE + b"\0"]))
        delegate = named_type(declared.token, False)
        metadata.add_field(owner, "private static", "target", delegate)
        metadata.add_field(owner, "private", "function", NINT)
        target = metadata.member_ref(instance, "target", field_signature(delegate))
        function = metadata.member_ref(instance, "function", field_signature(NINT))
        entries: list[str] = []
        for side, translation in enumerate(self._translations):
            name = f"Enter{translation.pointer_size * 8}"
            entry = self._define_entry(declared, side, parts, name, f"ldsfld #{target}", invoke)
            entries.append(f"ldftn #{metadata.member_ref(instance, name, entry)}")
        self._define_caller(declared, parts, signature, f"ldarg 0; ldfld #{function}")
        caller = metadata.member_ref(instance, "Call", signature)
        base = f"[{RUNTIME_LIBRARY}]Anycc.Runtime.Thunk"
        self._support.define("public void .ctor()", f"ldarg 0; call instance void {base}::.ctor(); ret", owner)
        self._support.define(
            "family virtual nint Bind(class System.Delegate callback)",
            f"ldarg 1; castclass #{declared.token}; stsfld #{target}; {for_this_machine(entries, 'entry')}; ret",
            owner,
        )
        self._support.define(
            "family virtual class System.Delegate Wrap(nint function)",
            f"ldarg 0; ldarg 1; stfld #{function}; ldarg 0; ldftn #{caller}; newobj #{new}; ret",
            owner,
        )

    def _define_entry(
        self, declared: Declared, side: int, parts: list[Public], name: str, target: str, invoke: int
    ) -> bytes:
        """The method that C calls in place of a delegate. Gives its signature."""
        types = self._types
        size = self._translations[side].pointer_size
        given = declared.type.narrow if side == 0 else declared.type.wide
        result, inputs = _c_signature(given, size)
        first = 1 if given.inner.form is Form.RECORD else 0
        lines = ["ldarg 0; conv.u" if first else "", target]
        for index, public in enumerate(parts[1:]):
            part = given.parts[index + 1].type if index + 1 < len(given.parts) else ApiType(Form.POINTER, size)
            convert = f"conv.u; ldobj {types.token(public)}" if part.form is Form.RECORD else types.from_c(part, public)
            lines.append(f"ldarg {first + index}; {convert}")
        lines.append(f"callvirt #{invoke}")
        lines.append(f"stobj {types.token(parts[0])}" if first else types.to_c(given.inner, parts[0], size))
        signature = method_signature(result, inputs)
        method = self._metadata.add_method(declared.thunk, "private static", name, signature)
        nothing = system_type("Void")
        self._finish(self._assembler(len(parts), nothing), method, "; ".join(lines), nothing)
        return signature

    def _define_caller(self, declared: Declared, parts: list[Public], signature: bytes, function: str) -> None:
        """The method behind a delegate that calls a C function pointer."""
        pair = declared.type
        count = len(pair.wide.parts) - 1
        inputs = [Parameter("", pair.part(index), parts[index], Way.PLAIN) for index in range(1, count + 1)]
        calls: list[str] = []
        for side, translation in enumerate(self._translations):
            size = translation.pointer_size
            result, c_inputs = _c_signature(pair.narrow if side == 0 else pair.wide, size)
            call = f"{function}; calli #{self._metadata.signature_token(method_signature(result, c_inputs))}"
            extra = ""
            if pair.wide.is_variadic:
                extra = f"ldarg {count + 1}; {self._types.to_c(ApiType(Form.POINTER, size), parts[-1], size)}; "
            calls.append(
                self._call_of_c(side, pair, parts[0], inputs, 1, extra, call, check_for_jump(translation, None))
            )
        method = self._metadata.add_method(declared.thunk, "private", "Call", signature)
        self._finish(self._assembler(len(parts), parts[0]), method, for_this_machine(calls, "call"), parts[0])
