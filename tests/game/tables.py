"""Made-up views of a table, with no camera and no model."""

from dataclasses import replace

from companion.game.calls import Call
from companion.game.cards import Card, Rank, Suit
from companion.game.ledger.ledger import Ledger
from companion.game.lineup import LineUp
from companion.game.log import End, Sifter, Tick
from companion.game.piles import Pile, SeenCard
from companion.game.referee.referee import Referee
from companion.game.seating.ownership import PileOwners
from companion.game.table import TableView, TrackedPile

SIZE = (1920, 1080)
RANKS = list(Rank)

TWO = LineUp.of(["Ann", "Bob"])
THREE = LineUp.of(["Ann", "Bob", "Cy"])
FOUR = LineUp.of(["Ann", "Bob", "Cy", "Di"])
TEAMS = LineUp.of(["Ann", "Bob", "Cy", "Di"], teams=True)

PLACES = {
    2: [(x, y) for y in (900, 180) for x in range(210, 1711, 300)],
    3: [
        *((x, 900) for x in (510, 810, 1110, 1410)),
        *((x, y) for x in (200, 480) for y in (160, 420)),
        *((x, y) for x in (1440, 1720) for y in (160, 420)),
    ],
    4: [
        *((x, 920) for x in (660, 960, 1260)),
        *((200, y) for y in (260, 540, 820)),
        *((x, 160) for x in (660, 960, 1260)),
        *((1720, y) for y in (260, 540, 820)),
    ],
}


def pile(at, cards="", *, id=None, seen=True, since=0.0, not_up_at=None, looks=2, **details):
    x, y = at
    outline = ((x - 90, y - 90), (x + 90, y - 90), (x + 90, y + 90), (x - 90, y + 90))
    read = tuple(SeenCard(Card.parse(code), at, 30.0, 0.99) for code in cards.split())
    number = round(x * 10_000 + y) if id is None else id
    confirmed = frozenset(each.card for each in read if looks > 1)
    cards = Pile(at, outline, read, **details)
    return TrackedPile(number, cards, seen, since, not_up_at, confirmed, looks)


def four_of(rank):
    return " ".join(rank.value + suit.value for suit in Suit)


def middle_row():
    return [pile((750 + 140 * i, 540), code) for i, code in enumerate(four_of(Rank.KING).split())]


def finished(line_up=TWO, places=None):
    """Twelve piles of four of a kind, in the order of the sides."""
    places = places or PLACES[len(line_up.sides)]
    return [pile(at, four_of(rank)) for at, rank in zip(places, RANKS, strict=False)]


def dealt(line_up=TWO, places=None):
    return [pile(at, face_down=True) for at in places or PLACES[len(line_up.sides)]]


def with_first(piles, cards="", **details):
    """The same table with the first side's first pile changed."""
    return [pile(piles[0].pile.centre, cards, **details), *piles[1:]]


def hand(at):
    return tuple((at[0] + dx, at[1] + dy) for dx in (-48, 0, 48) for dy in (-24, 24))


def hidden(tracked):
    return replace(tracked, seen=False)


def view(piles, at=0.0, middle=None, **details):
    middle = middle_row() if middle is None else middle
    return TableView(at, SIZE, (*piles, *middle), **details)


class Game:
    """A ledger and a referee that are shown ten frames a second."""

    def __init__(self, line_up=TWO, rules=None, lag_s=0.0):
        self.referee = Referee(line_up, rules)
        self.owners = PileOwners(line_up)
        self.ledger = Ledger(line_up)
        self.sifter = Sifter()
        self.log = []
        self.lag_s = lag_s
        self.frames = 0

    def take(self, event):
        for each in self.sifter.sift(event, self.referee.wants(event)):
            self.referee.take(each)
            self.log.append(each)
        return self

    def show(self, piles, until, **details):
        while (at := self.frames / 10) < until:
            table = self.owners.seat(view(piles, at, **details))
            self.tally = self.ledger.observe(table, self.referee.caller_at(at))
            self.take(self.tally).take(Tick(at, at - self.lag_s))
            self.frames += 1
        return self

    def no_frames(self, until):
        while (at := self.frames / 10) < until:
            self.take(Tick(at, at - self.lag_s))
            self.frames += 1
        return self

    def call(self, player, at, **details):
        return self.take(Call(at, player, **details))

    def end(self):
        return self.take(End())

    @property
    def finding(self):
        return self.referee.rulings[0].finding

    @property
    def decisions(self):
        return [ruling.decision.value for ruling in self.referee.rulings]

    @property
    def reason(self):
        return self.referee.rulings[0].reason

    @property
    def winner(self):
        return self.referee.outcome and self.referee.outcome.winner
