// How to play, in four pictures.

import { byId, html } from "../../lib/dom.js";
import { card, pile } from "../pieces.js";
import { state } from "../store.js";

const tile = (art, title, text) =>
  html(
    "div",
    { class: "panel stack" },
    html("div", { class: "art" }, art),
    html("h3", {}, title),
    html("p", {}, text),
  );

byId("open-help").onclick = () => {
  byId("help-tiles").replaceChildren(
    tile(
      [pile({ verdict: "face-down" })],
      "Pick up one pile",
      "Everyone plays at once. Hold one pile at a time, and never more than four cards.",
    ),
    tile(
      [card("9C"), "⇄", card("7H")],
      "Swap with the middle",
      "Put cards down first, then take as many. Collect four of a kind.",
    ),
    tile(
      [pile({ verdict: "four-of-a-kind", rank: "7" })],
      "Lay it face up",
      "Fanned, so that every corner shows. Apart from the others, and inside the picture.",
    ),
    tile(
      html("span", { class: "shout" }, `${state.rules.phrase}!`),
      "Call it",
      "All your piles up? Shout, or press your key. Then hands off, while I check.",
    ),
  );
  byId("help").showModal();
};
