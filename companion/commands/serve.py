"""Referee a game at your table, with a dashboard in the browser."""

import argparse
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from threading import Event, Lock, Thread

from companion import memory
from companion.commands import complain
from companion.commands._dashboard import add_dashboard_options, announce, start_demo, stop_politely
from companion.commands.listen import add_speech_model_option
from companion.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--camera",
        metavar="SOURCE",
        help="a camera's number or name, a stream URL or a video file (default: the last one used)",
    )
    parser.add_argument("--data-dir", metavar="DIR", help="where games and voices are kept")
    parser.add_argument(
        "--record", metavar="DIR", help="record each game's picture and sound there, for `replay`"
    )
    parser.add_argument(
        "--lan",
        action="store_true",
        help="let phones on your network join, as the button under Phones does",
    )
    add_dashboard_options(parser)
    add_speech_model_option(parser)


def run(args: argparse.Namespace) -> int:
    from companion.commands._running_copy import RunningCopy
    from companion.history import data_folder

    folder = data_folder(args.data_dir)
    with suppress(KeyboardInterrupt), stop_politely(), RunningCopy(folder) as running:
        if _asks_nothing_new(args) and (url := running.url_of_another()):
            print(f"The referee is running already, at {url}")
            webbrowser.open(url)
        else:
            _serve(args, folder, running.is_at)
    return 0


def _asks_nothing_new(args: argparse.Namespace) -> bool:
    """As a double-click does. Any option but the data folder asks for a referee of its own."""
    return all(
        value is None or value is False for name, value in vars(args).items() if name != "data_dir"
    )


def _serve(args: argparse.Namespace, folder: Path, on_ready: Callable[[str], None]) -> None:
    from companion.hearing import load_model
    from companion.history import History
    from companion.history.archive import Archive
    from companion.history.recordings import Recorder
    from companion.live.evening import Evening
    from companion.media.camera import MainThreadOpener, open_source
    from companion.vision.reading.recogniser import Recogniser
    from companion.web.app import create_app
    from companion.web.server import Server
    from companion.web.services import Services
    from companion.web.views.joining import let_phones_back_in

    memory.keep_the_heap_small()
    with ExitStack() as stack:
        history = stack.enter_context(History.open(folder))
        tapes = None if args.record is None else Path(args.record).expanduser()
        recorder = stack.enter_context(Recorder(tapes))
        server = stack.enter_context(Server(args.port))
        lan, opener, quitting = server.lan(folder), MainThreadOpener(), Event()
        evening = Evening(
            Recogniser.load(args.model),
            stack.enter_context(Archive(history)),
            recorder=recorder,
            load_speech_model=partial(load_model, args.speech_model),
            data_dir=folder,
            opener=opener,
        )
        if args.camera is not None:
            source = open_source(args.camera, on_away=_say_camera_is_awaited)
            evening.camera_loop.use(source, opened_as=args.camera)
        stack.enter_context(evening)

        demo_url = cache(lambda: start_demo(stack, 0, args.model, quitting, server.url))
        once = Lock()

        def open_demo() -> str:
            with once:
                return demo_url()

        def find_camera() -> None:
            evening.choose_usual_camera()
            if evening.camera_loop.chosen is None:
                print(evening.camera_loop.problem or "No camera was found.")
                print("Play on keys alone, or see a simulated table with `companion demo`.")

        services = Services(
            evening,
            history,
            lan,
            open_demo=open_demo,
            quit=quitting.set,
            records=tapes is not None,
        )
        server.start(create_app(services))
        if args.lan:
            lan.open(on_any_network=True)
        else:
            with suppress(InputError):  # The button under Phones will say why.
                let_phones_back_in(services)
        on_ready(server.url)
        announce(server.url, open_browser=not args.no_browser)
        if args.lan:
            print("To join, phones scan the QR code under Phones.")
        if args.camera is None:
            Thread(target=find_camera, name="find-camera", daemon=True).start()
        opener.serve_until(quitting)


def _say_camera_is_awaited(why: InputError) -> None:
    complain(InputError(f"{why}. It will be used as soon as it is there"))
