"""Each measurement of accuracy as a section of a report, for people and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from tqdm import tqdm

from companion.game.piles import Verdict
from companion.measuring.composed import CONDITIONS, score_bad_piles, score_claims
from companion.measuring.endgames import referee_endgames
from companion.measuring.photos import LabelledPhoto, Score, read_photos
from companion.simulation.art.library import Art
from companion.vision.reading.recogniser import Recogniser


@dataclass(frozen=True)
class Section:
    fields: dict[str, Any]
    text: str


def on_photos(recogniser: Recogniser, photos: list[LabelledPhoto]) -> Section:
    results = read_photos(recogniser, photos)
    sources = {name: Score.of(same) for name, same in groupby(results, lambda r: r.source)}
    overall = Score.of(results)
    rows = [
        (name, s.photos, s.cards, *map(_percent, (s.recall, s.precision, s.wholly_right)))
        for name, s in (*sources.items(), ("all", overall))
    ]
    mistakes = [
        {
            "file": f"{result.source}/{result.name}",
            "missed": sorted(map(str, result.labelled - result.read)),
            "false": sorted(map(str, result.read - result.labelled)),
            "false_backs_and_jokers": result.false_things,
        }
        for result in results
        if not result.right
    ]
    by_source = {name: asdict(score) for name, score in sources.items()}
    heads = ("Labelled photos", "photos", "cards", "recall", "precision", "wholly right")
    fields = asdict(overall) | {"sources": by_source, "mistakes": mistakes}
    return Section(fields, _table(heads, rows))


def on_tables(recogniser: Recogniser, art: Art, count: int) -> Section:
    tallies = {
        conditions.name: score_claims(recogniser, art, conditions, range(count))
        for conditions in tqdm(CONDITIONS, "Composing tables", leave=False, disable=None)
    }
    rows = [
        (
            name,
            *(f"{t[part]}/{t['tables']}" for part in ("claims_upheld", "cheats_caught")),
            t["cheats_passed"],
            f"{t['face_down_seen']}/{t['face_down_piles']}",
            f"{t['honest_called_mismatch']}/{t['honest_piles']}",
        )
        for name, t in tallies.items()
    ]
    title = f"Composed tables, {_decks(art)}"
    heads = (title, "upheld", "cheats caught", "passed", "face down seen", "honest accused")
    counts = {name: {key: int(n) for key, n in tally.items()} for name, tally in tallies.items()}
    return Section({"composed_from": _decks(art), "composed_tables": counts}, _table(heads, rows))


def on_bad_piles(recogniser: Recogniser, art: Art, count: int) -> Section:
    tallies = {fault.value: t for fault, t in score_bad_piles(recogniser, art, count).items()}
    verdicts = (Verdict.FOUR_OF_A_KIND, Verdict.MISMATCH, Verdict.UNCLEAR)
    rows = [(name, t.total(), *(t[v.value] for v in verdicts)) for name, t in tallies.items()]
    heads = (f"Composed bad piles, {_decks(art)}", "piles", "passed", "mismatch", "unclear")
    return Section({"bad_piles": tallies}, _table(heads, rows))


def on_endgames(recogniser: Recogniser, art: Art) -> Section:
    results = list(tqdm(referee_endgames(recogniser, art), "Endgames", leave=False, disable=None))
    endings = {
        ending.value: [result.right for result in same]
        for ending, same in groupby(results, lambda result: result.ending)
    }
    rows = [
        (name, *("right" if r else "WRONG" for r in rights)) for name, rights in endings.items()
    ]
    heads = (f"Composed endgames, {_decks(art)}", "two", "three", "four", "teams")
    return Section({"endgames": endings}, _table(heads, rows))


def _decks(art: Art) -> str:
    return "held-out decks" if art.decks else "drawn decks like those in training"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [list(map(str, line)) for line in (heads, *rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
    )
