"""What the camera's table means for the evening: whose seats they are, and when to begin."""

from enum import Enum

from companion.game.lineup import LineUp
from companion.game.seating.ownership import SeatedTable
from companion.game.seating.seats import Seating
from companion.live.hosting.dealing import Dealing, Gathering
from companion.live.hosting.seats import Seats
from companion.live.playing.play import TABLE_FRESH_S


class Cue(Enum):
    NONE = "none"
    GOOD_DEAL = "good deal"
    EARLY_START = "they have begun without the countdown"


class TableWatch:
    def __init__(self, line_up: LineUp) -> None:
        self.seats, self.dealing = Seats(line_up), Dealing()

    def table(self, now: float) -> SeatedTable | None:
        """None once the camera has stopped."""
        table = self.seats.table
        return table if table and now - table.at <= TABLE_FRESH_S else None

    def sit_down(self, line_up: LineUp) -> None:
        if line_up != self.seats.line_up:
            self.dealing.check = None
            self.seats.seat(line_up)

    def take_up(self, line_up: LineUp, seating: Seating) -> None:
        """The seats of a game that was stopped."""
        self.seats = Seats(line_up)
        self.seats.place(seating)

    def await_deal(self, after: Gathering | None) -> None:
        self.seats.fixed, self.dealing = False, Dealing(after)

    def find_late_deal(self) -> bool:
        """True if the seats moved, to cards that were dealt after the game had been started."""
        if is_found := self.seats.look_for_deal():
            self.seats.fixed = self.seats.is_dealt()
        return is_found

    def cue(self, table: SeatedTable) -> Cue:
        if self.dealing.see(self.seats.line_up, table, self.seats.are_known):
            return Cue.GOOD_DEAL
        return Cue.EARLY_START if self.dealing.early_start.is_sure else Cue.NONE
