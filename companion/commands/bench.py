"""Measure speed and memory, beside stock YOLO."""

import argparse
import json
import sys
from dataclasses import asdict

from companion.commands import add_json_option
from companion.commands._options import add_model_option, positive_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seconds", type=positive_number, default=12, help="the length of the game that is watched"
    )
    add_model_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    from companion.measuring.speed import measure_speed
    from companion.training import yolo
    from companion.vision.reading.recogniser import Recogniser

    recogniser = Recogniser.load(args.model)
    print("Timing simulated 1080p tables. Leave the machine idle.", file=sys.stderr)
    baseline = yolo.stock_yolo26n() if yolo.is_installed() else None
    speed = measure_speed(recogniser, baseline, args.seconds)
    if args.json:
        print(
            json.dumps({name: value and round(value, 3) for name, value in asdict(speed).items()})
        )
        return 0
    if speed.baseline_ms:
        print(f"Stock YOLO26n              {speed.baseline_ms:6.1f} ms")
    else:
        print("Stock YOLO26n is not timed: it needs the train extra.")
    for label, ms in (
        ("A whole table, cold", speed.full_read_ms),
        ("A frame in play, median", speed.steady_frame_ms),
        ("A frame in play, mean", speed.steady_frame_mean_ms),
    ):
        gain = f"  {speed.baseline_ms / ms:.1f} times as fast" if speed.baseline_ms else ""
        print(f"{label:<27}{ms:6.1f} ms{gain}")
    for label, seconds in (
        ("Uncovered to verdict", speed.verdict_delay_s),
        ("Call to verdict, if proven", speed.proven_verdict_delay_s),
        ("A brief fan to confirmed", speed.fan_confirmed_s),
    ):
        print(f"{label:<27}{' never' if seconds is None else f'{seconds:6.2f} s'}")
    print(f"A busy game of {args.seconds:g} s at 30 fps, with noise, flicker, shadows and shake:")
    print(f"Share of real time         {speed.real_time_share:6.2f}")
    print(f"Cores kept busy            {speed.cores:6.2f}", end="")
    print(f"     {speed.poor_picture_cost:.1f} times those of a clean picture")
    print(f"Memory at most             {speed.peak_memory_mb:6.0f} MB")
    print(f"Memory growth in play      {speed.memory_growth_mb:6.0f} MB")
    return 0
