"""What the optimiser downstream should be told about control flow."""

from anycc.ir.function import Block
from anycc.ir.ops import LIKELY, UNLIKELY


def branch_hint(block: Block) -> int:
    """LIKELY or UNLIKELY for the test that ends the block, or zero."""
    if block.succs[0].cold != block.succs[1].cold:
        return UNLIKELY if block.succs[0].cold else LIKELY
    return block.insts[-1].imm
