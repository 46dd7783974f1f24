from collections import Counter

import companion  # noqa: F401  It sets up the libraries, so it must come before them.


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
