"""Watch the referee at a simulated table, with no camera."""

import argparse
import time
from contextlib import ExitStack, suppress

from companion.commands._dashboard import add_dashboard_options, announce, start_demo, stop_politely


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dashboard_options(parser)


def run(args: argparse.Namespace) -> int:
    with suppress(KeyboardInterrupt), stop_politely(), ExitStack() as stack:
        announce(start_demo(stack, args.port, args.model), open_browser=not args.no_browser)
        while True:
            time.sleep(0.2)
    return 0
