"""All that is known of the deck on one table."""

from dataclasses import replace

from companion.game.alphabets import Alphabet, Letters
from companion.vision.models.detections import Detections, Paper, Zoom
from companion.vision.models.spotter import Spotter
from companion.vision.models.windows import Window
from companion.vision.reading.deck.back import DeckBack
from companion.vision.reading.deck.letters import DeckLetters

# Once the paper is known, one in so many looks tries the other if it finds no card: the players
# may have changed decks.
_OTHER_PAPER_EVERY = 4


class KnownDeck:
    """For one thread, but any may set `chosen`: the players' word on the alphabet."""

    def __init__(self, chosen: Alphabet | None = None) -> None:
        self.chosen = chosen
        self.forget()

    def forget(self) -> None:
        """Before a new deal, which may be of another deck. The players' choice stays."""
        self.paper: Paper | None = None
        self._letters = DeckLetters()
        self._back = DeckBack()
        self._looks_without_cards = 0

    @property
    def alphabet(self) -> Alphabet:
        return self._as_chosen().alphabet

    @property
    def letters(self) -> Letters:
        """When these change, so may the names of the aces and courts read before."""
        return self._as_chosen().letters

    def spot(self, spotter: Spotter, window: Window, zoom: Zoom | None) -> Detections:
        """Named as far as can be told. The look may be a poor one, so it teaches only the paper."""
        papers = sorted(Paper, key=lambda paper: paper is not self.paper)
        in_doubt = not self.paper or not (self._looks_without_cards + 1) % _OTHER_PAPER_EVERY
        found = spotter.spot(window, zoom, papers if in_doubt else papers[:1])
        self._looks_without_cards += not found.paper
        if found.paper and self.paper and found.paper is not self.paper:
            self.forget()
        self.paper = found.paper or self.paper
        letters = self._as_chosen().after(found.corners)
        corners = letters.named(found.corners)
        return replace(found, corners=corners, backs=self._back.without_cloth(found.backs))

    def learn_from(self, found: Detections, table: Window | None = None) -> Detections:
        """The detections, in the light of all seen so far. `table` shows the plane they are on."""
        self._letters = self._as_chosen().after(found.corners)
        corners = self._letters.named(found.corners)
        return replace(self._back.learn_from(found, table), corners=corners)

    def _as_chosen(self) -> DeckLetters:
        return replace(self._letters, chosen=self.chosen)
