"""Trains the models of a course, on scenes that are drawn as it goes. Call `yolo.prepare` first."""

import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import ceil
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil
import torch
from torch import Tensor
from tqdm import tqdm
from ultralytics.utils.torch_utils import select_device

from companion.clock import now
from companion.errors import InputError
from companion.training.drawing import rounds_from
from companion.training.lessons import Course, Examples
from companion.training.pupils import PUPILS, Pupil
from companion.training.warm_start import checkpoint_file, load_weights, start_file

Weights = dict[str, Tensor]

# The learning rate rises for so many rounds, and falls to nothing over this last share of them.
_WARM_UP_ROUNDS = 5
_COOLING_SHARE = 0.65
_MOST_GRADIENT = 1.0
_SAVE_EVERY_S = 60
# Five models may learn at once, so each keeps its examples in no more than this share of memory.
_MEMORY_SHARE = 0.15


def chosen_device(device: str | None) -> torch.device:
    """By itself, Ultralytics ignores Apple's GPU."""
    device = device or ("mps" if torch.backends.mps.is_available() else "")
    threads = torch.get_num_threads()
    try:
        chosen = torch.device(select_device(device, verbose=False))
    except (ValueError, RuntimeError):
        raise InputError(f"this machine has no device {device!r}: try --device cpu") from None
    # Ultralytics has just left a core idle, which is half of a small machine.
    torch.set_num_threads(threads)
    return chosen


def fit_each(courses: list[Course], runs: Path, device: torch.device) -> Iterator[dict[str, Pupil]]:
    """One process cannot keep an NVIDIA GPU busy with such small models, so each course has one."""
    cores = os.cpu_count() or 1
    abreast = [each for each in courses if device.type == "cuda" and not each.lesson.follows]
    if abreast:
        with ProcessPoolExecutor(len(abreast), get_context("spawn")) as pool:
            list(pool.map(partial(fit, runs=runs, device=device, workers=ceil(cores / 2)), abreast))
    # A course that is finished comes straight from its checkpoint.
    return (fit(course, runs, device, max(1, cores - 1)) for course in courses)


def fit(course: Course, runs: Path, device: torch.device, workers: int = 1) -> dict[str, Pupil]:
    """An unfinished run goes on from its last checkpoint. `workers` draw its scenes."""
    torch.backends.cudnn.benchmark = True
    torch.manual_seed(course.seed)
    file = checkpoint_file(runs, course.lesson.name.lower())
    saved: dict[str, Any] = {"seed": course.seed, "rounds": 0}
    if file.exists():
        saved = torch.load(file, "cpu")
    if saved["seed"] != course.seed:
        raise InputError(f"{runs} holds a run with another seed: name a new folder with --runs")
    desks = {
        name: _Desk(name, course, device, runs, saved.get(name)) for name in course.lesson.models
    }
    first, saved_at, title = saved["rounds"], now(), f"Training the {', '.join(desks)}"
    drawn = rounds_from(first, course, workers)
    rounds = tqdm(drawn, title, course.rounds, unit="round", initial=first)
    for number, examples in enumerate(rounds, first):
        rounds.set_postfix(
            {
                name: desk.learn(examples[name], number, course.rounds)
                for name, desk in desks.items()
            }
        )
        if now() - saved_at > _SAVE_EVERY_S or number + 1 == course.rounds:
            saved |= {"rounds": number + 1} | {name: desk.state() for name, desk in desks.items()}
            torch.save(saved, unfinished := file.with_suffix(".part"))
            unfinished.replace(file)
            saved_at = now()
    return {name: desk.leave() for name, desk in desks.items()}


def _taught_before(name: str, course: Course, runs: Path) -> Weights:
    if not (before := course.lesson.follows):
        return {}
    return dict(torch.load(checkpoint_file(runs, before.name.lower()), "cpu")[name]["network"])


@torch.no_grad()
def loss_on(pupil: Pupil, examples: Examples, batch: int = 32) -> float:
    batches = zip(*(torch.split(torch.from_numpy(each), batch) for each in examples), strict=True)
    return sum(float(pupil.loss(each)) * len(each[0]) for each in batches) / len(examples[0])


class _Desk:
    """A pupil at work, with its latest examples kept on its device."""

    def __init__(
        self, name: str, course: Course, device: torch.device, runs: Path, saved: Any
    ) -> None:
        start, self._earlier = start_file(runs, name), _taught_before(name, course, runs)
        self._pupil = PUPILS[name](fresh=not (saved or start.exists()))
        self._schedule, self._device = course.schedule(name), device
        self._network = self._pupil.network.to(device, memory_format=torch.channels_last).train()
        self._optimiser = self._pupil.optimiser(self._schedule.learning_rate)
        self._rates = [group["lr"] for group in self._optimiser.param_groups]
        if saved:
            self._network.load_state_dict(saved["network"])
            self._optimiser.load_state_dict(saved["optimiser"])
        elif self._earlier:
            self._network.load_state_dict(self._earlier)
        elif start.exists():
            load_weights(self._network, start)
        self._kept: list[Tensor] = []
        self._added = 0

    def learn(self, examples: Examples, number: int, rounds: int) -> float:
        """One round. Returns its mean loss."""
        self._keep(examples)
        kept = min(self._added, len(self._kept[0]))
        batch = min(kept, self._schedule.batch)
        steps, losses = ceil(self._schedule.epochs * len(examples[0]) / batch), []
        for step, chosen in enumerate(torch.randint(kept, (steps, batch), device=self._device)):
            done = number + (step + 0.5) / steps
            share = min(1, done / _WARM_UP_ROUNDS, (1 - done / rounds) / _COOLING_SHARE)
            for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
                group["lr"] = rate * share
            loss = self._pupil.loss([each[chosen] for each in self._kept])
            self._optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), _MOST_GRADIENT)
            self._optimiser.step()
            losses.append(loss.detach())
        return float(torch.stack(losses).mean())

    def state(self) -> dict[str, Any]:
        return {"network": self._network.state_dict(), "optimiser": self._optimiser.state_dict()}

    def leave(self) -> Pupil:
        """A new one on the CPU. Halfway to an earlier lesson's weights is better than either."""
        pupil, weights = type(self._pupil)(fresh=False), self._network.state_dict()
        if earlier := self._earlier:
            weights = {name: (each.cpu() + earlier[name]) / 2 for name, each in weights.items()}
        pupil.network.eval().load_state_dict(weights)
        return pupil

    def _keep(self, examples: Examples) -> None:
        if not self._kept:
            fitting = _MEMORY_SHARE * _memory(self._device) / sum(x[0].nbytes for x in examples)
            room = min(self._schedule.kept, int(fitting))
            first = (torch.from_numpy(each[:1]).to(self._device) for each in examples)
            self._kept = [each.new_empty(room, *each.shape[1:]) for each in first]
        room = len(self._kept[0])
        places = torch.arange(min(room, len(examples[0])), device=self._device) + self._added
        for kept, each in zip(self._kept, examples, strict=True):
            kept[places % room] = torch.from_numpy(each[-room:]).to(self._device)
        self._added += len(places)


def _memory(device: torch.device) -> int:
    if device.type == "cuda":
        return int(torch.cuda.get_device_properties(device).total_memory)
    return psutil.virtual_memory().total
