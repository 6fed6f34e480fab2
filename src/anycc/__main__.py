"""`python -m anycc`: the compiler on CPython."""

from anycc.host.main import main

main()
