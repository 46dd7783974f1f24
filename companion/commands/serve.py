"""Referee a game at your table, with a dashboard in the browser."""

import argparse
import queue
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import cache, partial
from threading import Lock, Thread
from typing import Generic, NoReturn, TypeVar

from companion.commands._dashboard import add_dashboard_options, announce, start_demo, stop_politely
from companion.commands.listen import add_speech_model_option
from companion.errors import InputError

_Result = TypeVar("_Result")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--camera",
        metavar="SOURCE",
        help="a camera's number or name, a stream URL or a video file (default: the last one used)",
    )
    parser.add_argument("--data-dir", metavar="DIR", help="where games and voices are kept")
    parser.add_argument("--lan", action="store_true", help="let phones on your network join")
    add_dashboard_options(parser)
    add_speech_model_option(parser)


def run(args: argparse.Namespace) -> int:
    from companion.hearing import load_model
    from companion.history import History, data_folder
    from companion.live.evening import Evening
    from companion.media.camera import open_source
    from companion.vision.reading.recogniser import Recogniser
    from companion.web.app import create_app
    from companion.web.archive import Archive
    from companion.web.server import Server
    from companion.web.services import Services

    with suppress(KeyboardInterrupt), stop_politely(), ExitStack() as stack:
        folder = data_folder(args.data_dir)
        history = stack.enter_context(History.open(folder))
        server = stack.enter_context(Server(args.port, lan=args.lan, data_dir=folder))
        # macOS asks permission for a camera only on the main thread.
        opener = _OnMainThread(open_source)
        evening = Evening(
            Recogniser.load(args.model),
            stack.enter_context(Archive(history)),
            load_speech_model=partial(load_model, args.speech_model),
            data_dir=folder,
            opener=opener,
        )
        if args.camera is not None:
            evening.camera_loop.use(open_source(args.camera), opened_as=args.camera)
        stack.enter_context(evening)

        demo_url, once = cache(lambda: start_demo(stack, 0, args.model)), Lock()

        def open_demo() -> str:
            with once:
                return demo_url()

        def find_camera() -> None:
            evening.choose_usual_camera()
            if evening.camera_loop.chosen is None:
                print(evening.camera_loop.problem or "No camera was found.")
                print("Play on keys alone, or see a simulated table with `companion demo`.")

        services = Services(
            evening, history, server.lan_url, server.secure_lan_url, open_demo=open_demo
        )
        server.start(create_app(services))
        announce(server.url, open_browser=not args.no_browser)
        if args.lan:
            print("To join, phones scan the QR codes under Phones.")
        if args.camera is None:
            Thread(target=find_camera, name="find-camera", daemon=True).start()
        opener.serve_for_ever()
    return 0


class _OnMainThread(Generic[_Result]):
    """A function that any thread may call, and that runs on the thread in `serve_for_ever`."""

    def __init__(self, function: Callable[[str], _Result]) -> None:
        self._function = function
        self._jobs: queue.Queue[tuple[str, Future[_Result]]] = queue.Queue()

    def __call__(self, argument: str) -> _Result:
        result: Future[_Result] = Future()
        self._jobs.put((argument, result))
        return result.result()

    def serve_for_ever(self) -> NoReturn:
        while True:
            # Windows delivers Ctrl+C only between waits.
            with suppress(queue.Empty):
                argument, result = self._jobs.get(timeout=0.2)
                try:
                    result.set_result(self._function(argument))
                except InputError as error:
                    result.set_exception(error)
