"""Feed the compiler mutated input. What draws a new message from it becomes a seed too."""

import re
import shlex
from collections import Counter

from tests.fuzz.reduction import reduce_text

CPU_SECONDS = 10
ADDRESS_SPACE = 4 << 30
CAPS = ["prlimit", f"--cpu={CPU_SECONDS}", f"--as={ADDRESS_SPACE}", "--core=0"]
SECONDS_TO_REDUCE = 20
LARGEST_SEED = 30_000

CRASH = re.compile(r"^(?:anycc: )?(?:internal|uncaught|Traceback|error: out of memory).*", re.M)
MESSAGE = re.compile(r"(?:error|warning): (.*)")
PARTICULARS = re.compile(r"'.*'|\".*\"|\d+")


def fault_in(result):
    """What is wrong with the way the compiler ended, in words that two cases of one fault share; or None."""
    crash = CRASH.search(result.stderr)
    if crash:
        return re.sub(r"in b\d+ of \S+|%\d+", "_", crash[0])
    if result.status not in (0, 1):
        return f"status {result.status}"
    if result.status == 1 and "error" not in result.stderr:
        return "status 1 without a message"
    return None


class Campaign:
    def __init__(self, subject, anycc, random):
        self.subject = subject
        self.anycc = anycc
        self.random = random
        self.seeds = subject.seeds(anycc)
        self.grown = []
        self.messages = set()
        self.statuses = Counter()
        self.faults = {}

    def compile(self, data, flags):
        self.anycc.write(self.subject.file_name, data)
        return self.anycc(self.subject.file_name, *flags, "-o", "output.dll", status=None)

    def pick(self):
        return self.random.choice(self.grown if self.grown and self.random.random() < 0.3 else self.seeds)

    def step(self):
        """Try one input, and give the fault if it shows a new one."""
        data = self.subject.mutate(self.random, self.pick(), self.pick())
        flags = shlex.split(" ".join(self.random.choice(choices) for choices in self.subject.flags))
        result = self.compile(data, flags)
        self.statuses[result.status] += 1
        fault = fault_in(result)
        if fault is None:
            messages = {PARTICULARS.sub("_", message) for message in MESSAGE.findall(result.stderr)}
            if not messages <= self.messages and len(data) < LARGEST_SEED:
                self.messages |= messages
                self.grown.append(data)
        elif fault not in self.faults:
            if self.subject.is_text:
                data = reduce_text(data, lambda text: fault_in(self.compile(text, flags)) == fault, SECONDS_TO_REDUCE)
            self.faults[fault] = (data, flags)
            return fault
        return None
