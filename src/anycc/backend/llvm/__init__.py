"""The LLVM back end: a linked module becomes LLVM's textual IR."""
