"""Feed the compiler mutated input. What draws a new message, or still compiles, is mutated further."""

import re
import shlex
from collections import Counter

from tests.fuzz.reduction import reduce_text

CPU_SECONDS = 10
ADDRESS_SPACE = 4 << 30
CAPS = ["prlimit", f"--cpu={CPU_SECONDS}", f"--as={ADDRESS_SPACE}", "--core=0"]
SECONDS_TO_REDUCE = 20
LARGEST_SEED = 30_000
SURVIVORS = 300
SMALLEST_SURVIVOR = 1000  # Or the empty file, which always compiles, would take over.

CRASH = re.compile(r"^(?:anycc: )?(?:internal|uncaught|Traceback|error: out of memory).*", re.M)
MESSAGE = re.compile(r"^.*?: (?:fatal )?(?:error|warning): (.*)", re.M)
PARTICULARS = re.compile(r"'.*'|\".*\"|\d+")


def fault_in(result):
    """What is wrong with the way the compiler ended, in words that two cases of one fault share; or None."""
    crash = CRASH.search(result.stderr)
    if crash:
        return re.sub(r"in b\d+ of \S+|%\d+", "_", crash[0])
    if result.status not in (0, 1):
        return f"status {result.status}"
    if result.status == 1 and not MESSAGE.search(result.stderr):
        return "status 1 without a message"
    return None


class Campaign:
    def __init__(self, subject, anycc, random):
        self.subject = subject
        self.anycc = anycc
        self.random = random
        self.seeds = subject.seeds(anycc)
        self.grown = self.seeds[:1]
        self.survivors = random.choices(self.seeds, k=SURVIVORS)
        self.messages = set()
        self.statuses = Counter()
        self.faults = {}

    def compile(self, data, flags):
        self.anycc.write(self.subject.file_name, data)
        return self.anycc(self.subject.file_name, *flags, "-o", "output.dll", status=None)

    def pick(self):
        return self.random.choice(
            self.random.choice([self.seeds, self.seeds, self.grown, self.survivors, self.survivors])
        )

    def learn(self, data, result, flags):
        messages = {PARTICULARS.sub("_", message) for message in MESSAGE.findall(result.stderr)}
        if not messages <= self.messages:
            self.messages |= messages
            self.grown.append(data)
        if result.status == 0 and "-E" not in flags and len(data) > SMALLEST_SURVIVOR:
            self.survivors[self.random.randrange(SURVIVORS)] = data

    def step(self):
        """Try one input, and give the fault if it shows a new one."""
        data = self.subject.mutate(self.random, self.pick(), self.pick())
        flags = shlex.split(" ".join(self.random.choice(choices) for choices in self.subject.flags))
        result = self.compile(data, flags)
        self.statuses[result.status] += 1
        fault = fault_in(result)
        if fault is None:
            if len(data) < LARGEST_SEED:
                self.learn(data, result, flags)
        elif fault not in self.faults:
            if self.subject.is_text:
                data = reduce_text(data, lambda text: fault_in(self.compile(text, flags)) == fault, SECONDS_TO_REDUCE)
            self.faults[fault] = (data, flags)
            return fault
        return None
