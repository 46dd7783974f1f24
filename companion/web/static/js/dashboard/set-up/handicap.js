// The house rule that lets a child beat a parent: uneven piles, or a head start.

import { byId, html, redraw, setText } from "../../lib/dom.js";
import { named } from "../pieces.js";

const PILES_DEALT = 12;
const UNITS = { split: "piles", head_starts_s: "seconds ahead" };

const [kind, rows] = [byId("players").elements.handicap, byId("handicap")];
const isUneven = (values) => new Set(values).size > 1;
const inputs = () => [...rows.querySelectorAll("input")];

/** With two sides, the piles that one gives up go to the other. */
function balance({ target }) {
  const others = inputs().filter((input) => input !== target);
  const left = PILES_DEALT - Number(target.value);
  if (kind.value === "split" && others.length === 1 && left > 0 && left < PILES_DEALT) {
    others[0].value = String(left);
  }
}

export function layOutHandicap(sideNames) {
  redraw(rows, [kind.value, sideNames.length], () => {
    if (!kind.value) return null;
    const value = kind.value === "split" ? PILES_DEALT / sideNames.length : 0;
    const input = { type: "number", inputmode: "numeric", min: 0, value, oninput: balance };
    return sideNames.map((_, index) =>
      html("label", {}, named("span", "", index), html("input", input), UNITS[kind.value]),
    );
  });
  rows.querySelectorAll("span").forEach((label, index) => setText(label, sideNames[index]));
}

export const handicapFields = () =>
  kind.value ? { [kind.value]: inputs().map((input) => Number(input.value)) } : {};

export function fillHandicap(rules, sides, sideNames) {
  const saved = {
    split: sides.map(({ needed }) => needed),
    head_starts_s: rules.head_starts_s ?? [],
  };
  const chosen = Object.keys(UNITS).find((name) => isUneven(saved[name]));
  // A handicap that has been chosen and is still even is no handicap to the referee.
  if (!chosen && isUneven(inputs().map((input) => input.value))) kind.value = "";
  if (chosen) kind.value = chosen;
  layOutHandicap(sideNames);
  if (chosen) inputs().forEach((input, index) => (input.value = saved[chosen][index]));
}
