"""What the C and LLVM back ends share: both write text for a program that runs over a host's C library."""
