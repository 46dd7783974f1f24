"""The seats through an evening: found from each deal, dragged by hand, and following the camera."""

from companion.errors import InputError
from companion.game.lineup import LineUp
from companion.game.seating.deal import check_deal
from companion.game.seating.finding import seating_from_deal
from companion.game.seating.ownership import PileOwners, SeatedTable
from companion.game.seating.seats import Seating, Spot, spot_of
from companion.game.table import TableView
from companion.language import tr


class Seats:
    """`table` is the latest view, shared out. Unless `fixed`, a deal may still move the seats."""

    def __init__(self, line_up: LineUp) -> None:
        self.table: SeatedTable | None = None
        self.fixed = False
        self.line_up = line_up
        self._owners = PileOwners(line_up)
        self._searched: object = None
        self._is_found = False

    @property
    def are_known(self) -> bool:
        """Whether they were found from the deal that the table shows, or placed by hand."""
        return self.fixed or self._is_found

    @property
    def seating(self) -> Seating:
        """As fractions of the present picture."""
        seating = self._owners.seating
        return seating.as_seen_in(self.table.view) if self.table else seating

    @property
    def to_keep(self) -> Seating:
        """Default seats belong to the picture, however it has been bumped."""
        return self.seating if self._owners.seating.placed else self._owners.seating

    def seat(self, line_up: LineUp) -> None:
        same_sides = len(line_up.sides) == len(self.line_up.sides)
        self.line_up, self._searched = line_up, None
        self._use(self._owners.seating if same_sides else None)

    def see(self, view: TableView, is_first: bool) -> SeatedTable:
        if is_first:
            self._owners.seating = self.to_keep
        self.table = self._owners.seat(view)
        return self.table

    def look_for_deal(self) -> bool:
        """True if the seats moved to a deal that the table now shows."""
        if self.fixed or self.table is None:
            return False
        view = self.table.view
        layout = [(t.id, t.pile.face_down, len(t.pile.cards)) for t in view.piles]
        if layout == self._searched or not all(tracked.seen for tracked in view.piles):
            return False
        self._searched = layout
        found = seating_from_deal(view, self.line_up, self._owners.seating)
        self._is_found = found is not None
        if found is not None:
            self._use(found)
        return self._is_found

    def is_dealt(self) -> bool:
        return self.table is not None and not check_deal(self.line_up, self.table).problems

    def move(self, side: int | None, to: Spot) -> None:
        """Drag a side's seat, or the middle, to these fractions of the present picture."""
        if side is not None and not 0 <= side < len(self.line_up.sides):
            raise InputError(tr("There is no such seat."))
        seating, to = self._owners.seating, self._on_the_table(to)
        self._use(seating.with_middle(to) if side is None else seating.with_seat(side, to))
        self.fixed = True

    def place(self, seating: Seating) -> None:
        """Use seats that are given as fractions of the present picture."""
        self._use(seating.moved(self._on_the_table) if seating.placed else seating)
        self.fixed = bool(seating.dealt)

    def reset(self) -> None:
        self.fixed, self._searched = False, None
        self._use(None)

    def _on_the_table(self, spot: Spot) -> Spot:
        if self.table is None:
            return spot
        width, height = self.table.view.size_wh
        return spot_of((spot[0] * width, spot[1] * height), self.table.view)

    def _use(self, seating: Seating | None) -> None:
        self._owners = PileOwners(self.line_up, seating)
        self.table = self.table and self._owners.seat(self.table.view)
