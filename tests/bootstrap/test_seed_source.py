"""What the next seed will do, tried under CPython. test_procedures.py builds real ones."""

import sys

from anycc.target.host import host_target
from tests.harness.process import ROOT, run
from tests.harness.toolchain import CHECKOUT_ENVIRONMENT

SEED = [sys.executable, "-c", "from anycc.driver.seed_main import main; raise SystemExit(main())"]
# For .NET, the loop in `count` would call a vector routine.
ARRAY_LOOP = "print([number % 3 == 0 for number in range(900)].count(True))\n"


def test_it_writes_c_that_needs_nothing_from_dotnet(gcc):
    source = gcc.write("count.py", ARRAY_LOOP)
    output = gcc.folder / "count.c"
    run(*SEED, "-target", host_target().name(), "-o", output, source, cwd=ROOT, env=CHECKOUT_ENVIRONMENT)
    assert gcc.build(output, "-lm").run().stdout == "300\n"
