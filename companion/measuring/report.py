"""Each measurement of accuracy as a section of a report, for people and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import chain, groupby
from typing import Any

from tqdm import tqdm

from companion.game.piles import Verdict
from companion.measuring import games
from companion.measuring.composed import CONDITIONS, score_bad_piles, score_claims
from companion.measuring.deals import count_deal, filmed_deal
from companion.measuring.decks import measure_decks, other_decks
from companion.measuring.photo_films import Moment
from companion.measuring.photo_videos import LiveScore, check_video, pairs_to_film
from companion.measuring.photos import LabelledPhoto, Score, read_photos
from companion.simulation.art.library import Art
from companion.training.recipe import Recipe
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


def on_photo_videos(
    recogniser: Recogniser, photos: list[LabelledPhoto], art: Art, count: int, first_seed: int = 0
) -> Section:
    pairs = pairs_to_film(photos, count, first_seed)
    progress = tqdm(pairs, "Filming photos", leave=False, disable=None)
    checks = [
        check
        for seed, pair in enumerate(progress, first_seed)
        for check in check_video(recogniser, *pair, art.hands, seed)
    ]
    moments = {m.value: LiveScore.of([c for c in checks if c.moment is m]) for m in Moment}
    overall = LiveScore.of(checks)
    rows = [
        (
            name,
            _out_of(s.live_of_photo, s.in_photo),
            _out_of(s.live_of_frame, s.in_frame),
            _out_of(s.still_listed, s.gone),
            s.never_there,
        )
        for name, s in (*moments.items(), ("all", overall))
    ]
    title = f"Videos of {len(pairs)} photos, {'photographed' if art.hands else 'drawn'} hands"
    heads = (title, "live, of the photo's", "live, of the frame's", "gone but listed", "false")
    fields = asdict(overall) | {
        "videos": len(pairs),
        "moments": {name: asdict(score) for name, score in moments.items()},
        "mistakes": [
            {"file": c.file, "moment": c.moment.value} | c.faults for c in checks if c.faults
        ],
    }
    return Section({"photo_videos": fields}, _table(heads, rows))


def on_tables(recogniser: Recogniser, art: Art, count: int, first_seed: int = 0) -> Section:
    seeds = range(first_seed, first_seed + count)
    tallies = {
        conditions.name: score_claims(recogniser, art, conditions, seeds)
        for conditions in tqdm(CONDITIONS, "Composing tables", leave=False, disable=None)
    }
    rows = [
        (
            name,
            _percent(t["honest_verified"] / t["honest_piles"]),
            *(f"{t[part]:d}/{t['tables']}" for part in ("claims_upheld", "cheats_caught")),
            int(t["cheats_passed"]),
            f"{t['face_down_seen']}/{t['face_down_piles']}",
            f"{t['honest_called_mismatch']}/{t['honest_piles']}",
        )
        for name, t in tallies.items()
    ]
    title = f"Composed tables, {_decks(art)}"
    heads = (title, "piles verified", "upheld", "cheats caught", "passed", "face down", "accused")
    counts = {name: {key: int(n) for key, n in tally.items()} for name, tally in tallies.items()}
    return Section({"composed_from": _decks(art), "composed_tables": counts}, _table(heads, rows))


def on_bad_piles(recogniser: Recogniser, art: Art, count: int, first_seed: int = 0) -> Section:
    by_fault = score_bad_piles(recogniser, art, count, first_seed, list(other_decks(art).values()))
    tallies = {fault.value: tally for fault, tally in by_fault.items()}
    verdicts = (Verdict.FOUR_OF_A_KIND, Verdict.MISMATCH, Verdict.UNCLEAR)
    rows = [(name, t.total(), *(t[v.value] for v in verdicts)) for name, t in tallies.items()]
    heads = (f"Composed bad piles, {_decks(art)}", "piles", "passed", "mismatch", "unclear")
    return Section({"bad_piles": tallies}, _table(heads, rows))


def on_decks(recogniser: Recogniser, art: Art, count: int) -> Section:
    fields, tables = {}, []
    for measure, tallies in measure_decks(recogniser, art, count).items():
        columns = list(dict.fromkeys(key for tally in tallies.values() for key in tally))
        counts = {name: {key: int(t[key]) for key in columns} for name, t in tallies.items()}
        heads = [head.replace("_", " ") for head in (f"Composed {measure}", *columns)]
        tables.append(_table(heads, [(name, *row.values()) for name, row in counts.items()]))
        fields[measure] = counts
    return Section(fields, "\n\n".join(tables))


def on_deals(recogniser: Recogniser, art: Art, count: int, first_seed: int = 0) -> Section:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in tqdm(range(first_seed, first_seed + count), "Dealing", leave=False, disable=None):
        deal = count_deal(recogniser, *filmed_deal(art, seed))
        for name in (deal.view, "all"):
            is_right = not (deal.missed or deal.false)
            tallies[name].update(deals=1, counted_rightly=is_right, passed=deal.passes)
            tallies[name].update(missed_piles=deal.missed, false_piles=deal.false)
    counts = {name: {key: int(n) for key, n in tallies[name].items()} for name in sorted(tallies)}
    heads = (f"Simulated deals, {_decks(art)}", *(key.replace("_", " ") for key in counts["all"]))
    rows = [(name, *row.values()) for name, row in counts.items()]
    return Section({"deals": counts}, _table(heads, rows))


def on_endgames(
    recogniser: Recogniser,
    art: Art,
    endgames: int = 300,
    whole_games: int = 20,
    first_seed: int = 0,
) -> Section:
    trials = chain(
        (games.endgame_trial(art, first_seed + n, obeying=True) for n in range(endgames)),
        (games.whole_game_trial(art, first_seed + n, obeying=True) for n in range(whole_games)),
    )
    progress = tqdm(trials, "Refereeing", endgames + whole_games, leave=False, disable=None)
    results = [games.referee(trial, recogniser) for trial in progress]
    kinds, views = defaultdict(list), defaultdict(list)
    for result in results:
        kinds[result.kind].append(result)
        views[result.view].append(result)
    overall = games.Figures.of(results)
    by_kind, by_view = (
        {name: games.Figures.of(same) for name, same in groups.items()} for groups in (kinds, views)
    )
    rows = [
        (
            name,
            f"{t.false_calls_upheld}/{t.false_calls}",
            f"{t.honest_calls_rejected}/{t.honest_calls}",
            t.wrong_winners,
            f"{t.right_winner_without_a_tap}/{t.shown}",
            t.right_winner_at_first_showing,
            "-" if t.median_verdict_s is None else f"{t.median_verdict_s:.1f} s",
            f"{t.wholly_right}/{t.games}",
        )
        for name, t in (*by_kind.items(), *by_view.items(), ("all", overall))
    ]
    title = f"Simulated games, {_decks(art)}"
    heads = (
        title,
        "false upheld",
        "honest rejected",
        "wrong winner",
        "winner, no tap",
        "at once",
        "verdict",
        "wholly right",
    )
    wrong = [result for result in results if not result.right]
    fields = {
        "endgames": {
            kind: [
                result.right
                for result in sorted(same, key=lambda r: games.LINE_UPS.index(r.line_up))
            ]
            for kind, same in kinds.items()
            if kind != games.WHOLE_GAME
        },
        "simulated_games": asdict(overall)
        | {
            "first_seed": first_seed,
            "kinds": {name: asdict(tally) for name, tally in by_kind.items()},
            "views": {name: asdict(tally) for name, tally in by_view.items()},
            "mistakes": [asdict(result) for result in wrong],
        },
    }
    return Section(fields, "\n".join([_table(heads, rows), *map(str, wrong)]))


def _decks(art: Art) -> str:
    if not art.decks:
        return "drawn decks like those in training"
    is_held_out = art.decks[0].name in Recipe.load().held_out_decks
    return "held-out decks" if is_held_out else "decks that training saw"


def _out_of(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "-"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [list(map(str, line)) for line in (heads, *rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
    )
