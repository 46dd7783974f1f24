from collections import Counter

import cv2

from companion.vision.models import runtime


def pytest_configure(config):
    if hasattr(config, "workerinput"):  # Each of xdist's workers has one core's worth.
        cv2.setNumThreads(1)
        runtime._MAX_THREADS = 1


def pytest_terminal_summary(terminalreporter, config):
    """A green run must not hide what it left out."""
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    terminalreporter.section("what was not tested")
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{count} skipped: {reason}")
    if config.getoption("markexpr") == "not training":
        terminalreporter.line("Training: install `.[train]`, and run with `-m training`.")
    if not reasons:
        terminalreporter.line("Nothing was skipped.")
