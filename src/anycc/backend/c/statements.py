"""A function's body as C statements: labels and gotos, with each phi assigned on the edges that lead to it."""

from typing import Final

from anycc.backend.c.expressions import TYPE_NAMES, Expressions, Templates, bare_number
from anycc.backend.hosted.hints import branch_hint
from anycc.ir.function import Block, Function, Inst
from anycc.ir.ops import OPS, Op
from anycc.ir.types import Ty

_STACK_ALIGN: Final = 8
"""What any C compiler can give a local variable."""


def function_body(fn: Function, names: list[str], templates: Templates) -> str:
    return _Statements(fn, Expressions(fn, names, templates)).body()


class _Statements:
    def __init__(self, fn: Function, values: Expressions) -> None:
        self.fn = fn
        self.values = values
        self.lines: list[str] = []
        self.variables: list[list[str]] = [[] for _ in TYPE_NAMES]
        self.needs_label = [False] * len(fn.blocks)
        self.edge_places: dict[tuple[int, int], int] = {}
        for block in fn.blocks:
            if block.phis:
                for place, pred in enumerate(block.preds):
                    self.edge_places[pred.index, block.index] = place

    def body(self) -> str:
        self._write_slots()
        starts: list[int] = []
        for block in self.fn.blocks:
            starts.append(len(self.lines))
            self.lines.append("")
            self._write_block(block)
        for index, start in enumerate(starts):
            if self.needs_label[index]:
                self.lines[start] = f"b{index}:;"
        declarations = [f"{TYPE_NAMES[ty]} {','.join(names)};\n" for ty, names in enumerate(self.variables) if names]
        return "{\n" + "".join(declarations) + "".join(self.lines) + "}\n"

    def _write_slots(self) -> None:
        for slot in self.fn.slots:
            align = slot.flags
            name = f"s{slot.id}"
            if align <= _STACK_ALIGN:
                self.lines.append(f"ALIGN({align}) u8 {name}[{max(slot.imm, 1)}];up v{slot.id}=(up){name};\n")
            else:
                self.lines.append(f"u8 {name}[{slot.imm + align}];up v{slot.id}=((up){name}+{align - 1})&-{align};\n")

    def _write_block(self, block: Block) -> None:
        values = self.values
        for phi in block.phis:
            self.variables[phi.ty].append(f"v{phi.id}")
        last = block.insts[-1]
        for inst in block.insts:
            if inst is last or values.in_place[inst.id]:
                continue
            if inst.ty is not Ty.VOID and (values.uses[inst.id] or inst.op is Op.LOAD):
                self.variables[inst.ty].append(f"v{inst.id}")
                self.lines.append(f"v{inst.id}={values.computation(inst)};\n")
            elif not OPS[inst.op].pure:
                self.lines.append(values.computation(inst) + ";\n")
        match last.op:
            case Op.JUMP:
                self._leave_for(block, block.succs[0])
            case Op.BRANCH:
                self._write_branch(block, last)
            case Op.SWITCH:
                self._write_switch(block, last)
            case Op.RETURN:
                self.lines.append(f"return {values.loose(last.args[0])};\n" if last.args else "return;\n")
            case Op.UNREACHABLE:
                self.lines.append("UNREACHABLE;\n")
            case _:
                assert last.op is Op.TRAP
                self.lines.append("abort();UNREACHABLE;\n")

    def _write_branch(self, block: Block, branch: Inst) -> None:
        taken = 1 if block.succs[0].index == block.index + 1 else 0
        test = self.values.loose(branch.args[0])
        hint = branch_hint(block)
        if hint:
            test = f"USUAL({test})" if hint > 0 else f"RARE({test})"
        self.lines.append(f"if({'!' if taken else ''}{test}){self._edge(block, block.succs[taken])}\n")
        self._leave_for(block, block.succs[1 - taken])

    def _write_switch(self, block: Block, switch: Inst) -> None:
        table = switch.table
        assert table is not None
        value = switch.args[0]
        labels: list[list[str]] = [[] for _ in block.succs]
        labels[0].append("default:")
        for index, case in enumerate(table.values):
            number = f"{case & 0xFFFFFFFF}u" if value.ty is Ty.I32 else f"(u64){bare_number(case)}"
            labels[table.targets[index]].append(f"case {number}:")
        self.lines.append(f"switch({self.values.exact(value)}){{\n")
        for index, succ in enumerate(block.succs):
            self.lines.append("".join(labels[index]) + self._edge(block, succ) + "\n")
        self.lines.append("}\n")

    def _leave_for(self, block: Block, target: Block) -> None:
        text = self._copies(block, target) if target.index == block.index + 1 else self._edge(block, target)
        if text:
            self.lines.append(text + "\n")

    def _edge(self, block: Block, target: Block) -> str:
        """One statement that goes from the block to the target."""
        self.needs_label[target.index] = True
        copies = self._copies(block, target)
        return f"{{{copies}goto b{target.index};}}" if copies else f"goto b{target.index};"

    def _copies(self, block: Block, target: Block) -> str:
        """The phis take their values all at once, so one that an earlier copy would spoil is saved first."""
        if not target.phis:
            return ""
        place = self.edge_places[block.index, target.index]
        saves: list[str] = []
        copies: list[str] = []
        for phi in target.phis:
            source = phi.args[place]
            if source.op is Op.PHI and source.home == target.index and source.id < phi.id:
                saves.append(f"{TYPE_NAMES[phi.ty]} t{phi.id}=v{source.id};")
                copies.append(f"v{phi.id}=t{phi.id};")
            elif source is not phi:
                copies.append(f"v{phi.id}={self.values.loose(source)};")
        return "{" + "".join(saves + copies) + "}" if saves else "".join(copies)
