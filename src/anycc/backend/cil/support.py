"""The private classes that every assembly has beside the C functions, and what is added to them on demand."""

from typing import Final

from anycc.backend.cil import signatures
from anycc.backend.cil.assembler import Assembler, declare_method
from anycc.backend.cil.code import Code
from anycc.backend.cil.metadata import RUNTIME_LIBRARY, Metadata
from anycc.backend.cil.notation import Notation
from anycc.backend.cil.pe import DATA_ADDRESS
from anycc.backend.cil.routines import MARSHAL, ROUTINES
from anycc.backend.cil.signatures import INT32, INT64, NINT, OBJECT, method_signature, named_type
from anycc.backend.cil.tables import FIELD_RVA
from anycc.ir.module import Signature

VALUE_TYPES: Final = [signatures.VOID, INT32, INT64, signatures.FLOAT32, signatures.FLOAT64]  # By Ty.
_JUMP_BASE: Final = "Anycc.Runtime.LongJumpException"
# By Scalar.
SCALAR_NAMES: Final = "void int8 uint8 int16 uint16 int32 int64 float32 float64 bool uint32 uint64 void*".split(" ")
_WORD_POWERS: Final = 20


def function_signature(signature: Signature) -> bytes:
    return method_signature(VALUE_TYPES[signature.result], [VALUE_TYPES[ty] for ty in signature.params])


class Support:
    """Make this after every other type that has methods: its last class stays open for routines."""

    def __init__(self, metadata: Metadata, pointer_sizes: list[int], is_library: bool) -> None:
        self.metadata = metadata
        self.modern = 0
        self.heap = 0
        self.image = 0
        self.image_copy = 0  # Only in a library.
        self.setup = 0
        self._names: dict[str, int] = {}
        self._declare_setup(is_library)
        self._declare_statics()
        self._define_thread_block()
        if is_library:
            self._define_jump_exception()
        for size in pointer_sizes:
            self._declare_closure(size)
        self.routine_class = metadata.add_static_class("private", "<Routines>")
        for size in pointer_sizes:
            self._define_closure(size)

    def routine(self, name: str) -> int:
        token = self.metadata.recall("routine " + name)
        if token == 0:
            routine = ROUTINES[name]
            token = self.metadata.remember("routine " + name, self.define(routine.header, routine.body))
        return token

    def core_method(self, text: str) -> int:
        return self.metadata.recall(text) or self.metadata.remember(text, Notation(self.metadata, text).method().token)

    def define(self, header: str, body: str, owner: int = 0) -> int:
        assembler = Assembler(self.metadata, Code())
        method = declare_method(assembler, owner or self.routine_class, header)
        self.emit(assembler, body)
        self.metadata.set_body(method, assembler.code)
        return method

    def fill(self, method: int, body: str) -> None:
        """Give a body to a method that was declared earlier."""
        assembler = Assembler(self.metadata, Code())
        self.emit(assembler, body)
        self.metadata.set_body(method, assembler.code)

    def emit(self, assembler: Assembler, text: str) -> None:
        """Assemble text in which `@Name` stands for a routine and `$name` for a member of these classes.

        The statement `ldimage` pushes the address of the image.
        """
        text = text.replace("ldimage", f"ldsfld #{self.image_copy}" if self.image_copy else "ldsflda $image; conv.u")
        for statement in text.replace("\n", ";").split(";"):
            words = statement.strip(" ").split(" ")
            if words[-1].startswith("@"):
                words[-1] = f"#{self.routine(words[-1][1:])}"
            elif words[-1].startswith("$"):
                words[-1] = f"#{self._names[words[-1][1:]]}"
            assembler.emit(" ".join(words))

    def frame_type(self, size: int) -> bytes:
        """An 8-aligned type of at least `size` bytes. Sizes are rounded up, as loading each type takes time."""
        if size <= 8:
            return INT64
        step = 8
        while step * 8 < size:
            step *= 2
        rounded = (size + step - 1) & -step
        name = f"<Bytes{rounded}>"
        token = self.metadata.defined_type(name)
        if token == 0:
            token = self.metadata.add_struct("private sequential", name, rounded, 8)
            self.metadata.add_field(token, "assembly", "first", INT64)
        return named_type(token, True)

    def declare_words_types(self) -> None:
        """Their fields must precede those of the structs that use them."""
        for power in range(1, _WORD_POWERS):
            token = self.metadata.add_struct("private sequential", f"<Words{power}>", 0, 4)
            for name in ["low", "high"]:
                self.metadata.add_field(token, "private", name, self.words_type(power - 1))

    def words_type(self, power: int) -> bytes:
        """A type as large as `1 << power` pointers."""
        return named_type(self.metadata.defined_type(f"<Words{power}>"), True) if power else NINT

    def _declare_setup(self, is_library: bool) -> None:
        """The JIT takes a read-only static for a constant once its class has been initialised."""
        metadata = self.metadata
        owner = metadata.add_static_class("private", "<Setup>")
        self.modern = metadata.add_field(owner, "assembly static initonly", "modern", signatures.BOOL)
        self.heap = metadata.add_field(owner, "assembly static initonly", "heap", NINT)
        self.setup = metadata.add_method(owner, "private static", ".cctor", method_signature(signatures.VOID, []))
        self._names["modern"] = self.modern
        self._names["heap"] = self.heap
        if is_library:
            self.image_copy = metadata.add_field(owner, "assembly static initonly", "imageCopy", NINT)

    def _declare_statics(self) -> None:
        """This class has no initialiser, so no use of its fields needs a check."""
        metadata = self.metadata
        owner = metadata.add_static_class("private", "<Statics>")
        image_type = metadata.add_struct("private sequential", "<Image>", len(metadata.data), 8)
        self.image = metadata.add_field(owner, "assembly static rva", "image", named_type(image_type, True))
        metadata.tables.add(FIELD_RVA, [DATA_ADDRESS, self.image])
        self._names["image"] = self.image
        self._names["status"] = metadata.add_field(owner, "assembly static", "status", INT32)
        for name, field_type in [("thread", NINT), ("threadOwner", OBJECT)]:
            self._names[name] = metadata.add_field(owner, "assembly static", name, field_type)
            metadata.add_attribute(self._names[name], "System.ThreadStaticAttribute", [])
        metadata.add_field(image_type, "assembly", "first", INT64)

    def _define_thread_block(self) -> None:
        """The owner of a thread's data, which frees it once the thread is gone."""
        metadata = self.metadata
        owner = metadata.add_type("private sealed", "<ThreadBlock>")
        memory = metadata.add_field(owner, "assembly", "memory", NINT)
        self._names["newThreadBlock"] = self._declare(owner, "assembly void .ctor(nint memory)")
        self.fill(
            self._names["newThreadBlock"],
            f"ldarg 0; call instance void System.Object::.ctor(); ldarg 0; ldarg 1; stfld #{memory}; ret",
        )
        self.fill(
            self._declare(owner, "family virtual void Finalize()"),
            f"ldarg 0; ldfld #{memory}; call void {MARSHAL}::FreeHGlobal(nint); ret",
        )

    def _define_jump_exception(self) -> None:
        """Each library has its own, and so catches only its own."""
        owner = self.metadata.add_type("private sealed", "LongJump", _JUMP_BASE, RUNTIME_LIBRARY)
        self._names["jumpTarget"] = self.metadata.add_field(owner, "assembly", "target", signatures.ARRAY + INT64)
        self._names["newJump"] = self.define(
            "assembly void .ctor()",
            f"""ldarg 0; call instance void [{RUNTIME_LIBRARY}]{_JUMP_BASE}::.ctor()
            ldarg 0; ldc 3; newarr int64; stfld $jumpTarget; ret""",
            owner,
        )

    def _declare_closure(self, size: int) -> None:
        """The target of a delegate that calls a C function."""
        owner = self.metadata.add_type("private sealed", f"<Closure{size * 8}>")
        self._names[f"function{size}"] = self.metadata.add_field(owner, "assembly", "function", NINT)
        self._names[f"argument{size}"] = self.metadata.add_field(owner, "assembly", "argument", NINT)
        self._names[f"newClosure{size}"] = self._declare(owner, "assembly void .ctor(nint function, nint argument)")
        self._names[f"run{size}"] = self._declare(owner, "assembly void Run()")
        self._names[f"handle{size}"] = self._declare(owner, "assembly void Handle(object item)")
        self._names[f"event{size}"] = self._declare(owner, "assembly void OnEvent(object sender, object item)")

    def _define_closure(self, size: int) -> None:
        pointer = f"int{size * 8}"
        argument = f"ldarg 0; ldfld $argument{size}; conv.u{size}"
        function = f"ldarg 0; ldfld $function{size}"
        self.fill(
            self._names[f"newClosure{size}"],
            f"""ldarg 0; call instance void System.Object::.ctor()
            ldarg 0; ldarg 1; stfld $function{size}; ldarg 0; ldarg 2; stfld $argument{size}; ret""",
        )
        self.fill(self._names[f"run{size}"], f"{argument}; {function}; calli void({pointer}); ret")
        for name, item in [("handle", 1), ("event", 2)]:
            self.fill(
                self._names[f"{name}{size}"],
                f"""{argument}; ldarg {item}; call @NewHandle; conv.u{size}
                {function}; calli void({pointer}, {pointer}); ret""",
            )

    def _declare(self, owner: int, header: str) -> int:
        return declare_method(Assembler(self.metadata, Code()), owner, header)
