"""Fuzz one reader of the compiler that ANYCC_UNDER_TEST names. Reduced failures are kept in build/fuzz."""

import argparse
import os
import sys
import tempfile
import time
import zlib
from pathlib import Path
from random import Random

from tests.fuzz.campaign import CAPS, Campaign
from tests.fuzz.subjects import SUBJECTS
from tests.harness.process import ROOT
from tests.harness.toolchain import engine_under_test, make_anycc

FAILURES = ROOT / "build" / "fuzz"


def cpu_seconds():
    return sum(os.times()[:4])


def keep(campaign, fault):
    data, flags = campaign.faults[fault]
    path = FAILURES / f"fault_{zlib.crc32(data):08x}{Path(campaign.subject.file_name).suffix}"
    FAILURES.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    print(f"{fault}\n    anycc {' '.join(flags)} {path.relative_to(ROOT)}", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("subject", choices=SUBJECTS)
    parser.add_argument("--minutes", type=float, default=30, help="of CPU time (default: 30)")
    parser.add_argument("--seed", type=int, default=int(time.time()))
    settings = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        anycc = make_anycc(Path(folder), CAPS + engine_under_test())
        campaign = Campaign(SUBJECTS[settings.subject], anycc, Random(settings.seed))
        while cpu_seconds() < 60 * settings.minutes:
            if fault := campaign.step():
                keep(campaign, fault)
    print(
        f"{settings.subject}, seed {settings.seed}: {campaign.statuses.total()} inputs in {settings.minutes:g} minutes",
        f"of CPU time, {campaign.statuses[0]} accepted,",
        f"{len(campaign.messages)} different messages, {len(campaign.faults)} faults",
    )
    return 1 if campaign.faults else 0


sys.exit(main())
