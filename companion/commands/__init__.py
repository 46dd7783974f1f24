"""One module a command, and what they share.

A command's module (`export_dataset` for `export-dataset`) offers `add_arguments(parser)` and
`run(args) -> int`. Its docstring's first line is its help. It imports anything heavy inside `run`,
so that `--help` and usage errors are quick, and raises InputError for bad input.
"""

import argparse
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from companion.errors import InputError

BAD_INPUT = 2


class Answer(NamedTuple):
    """What a command found in one file: `fields` for `--json`, and `text` for people."""

    fields: Mapping[str, Any]
    text: str


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, one object a line")


def port_number(text: str) -> int:
    """An argparse type for `--port`. Zero asks for any free port."""
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port: use a number up to 65535")
    return int(text)


def complain(error: InputError) -> None:
    """Name the cause on standard error, in one line even if a file's name holds several."""
    print("companion:", *str(error).splitlines(), file=sys.stderr)


def answer_each(files: Sequence[str], answer: Callable[[str], Answer], *, as_json: bool) -> int:
    """Print the answer for each file in order, and return the exit status.

    `files` are strings, not paths, so that names come back as typed. The name is put before each
    answer: as the field `file`, or as `NAME: ` before the text. Where `answer` raises InputError,
    the cause goes to standard error and the remaining files are still answered.
    """
    status = 0
    for file in files:
        try:
            fields, text = answer(file)
        except InputError as error:
            status = BAD_INPUT
            complain(error)
            if as_json and len(files) > 1:
                print(json.dumps({"file": file, "error": str(error)}))
        else:
            print(json.dumps({"file": file, **fields}) if as_json else f"{file}: {text}")
    return status
