// The small things that several screens draw.

import { html } from "../lib/dom.js";

export const SUITS = { S: "♠\uFE0E", H: "♥\uFE0E", C: "♣\uFE0E", D: "♦\uFE0E" };
export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

export const MARKS = {
  "four-of-a-kind": "✓",
  mismatch: "✗",
  unclear: "?",
  hidden: "…",
  "face-down": "✗",
  upheld: "✓",
  rejected: "✗",
  waiting: "…",
  who: "?",
  "too-close": "=",
  late: "–",
};

export const VERDICTS = {
  "four-of-a-kind": "Four of a kind",
  mismatch: "Not four of a kind",
  unclear: "Fan this pile",
  hidden: "Hidden",
  "face-down": "Face down",
};

export const isRed = (code) => "HD".includes(code.at(-1));
export const cardText = (code) => code.slice(0, -1) + SUITS[code.at(-1)];

export const card = (code, classes = "") =>
  html(
    "span",
    { class: `card ${isRed(code) ? "red" : ""} ${classes}` },
    html("b", {}, code.slice(0, -1)),
    html("b", {}, SUITS[code.at(-1)]),
  );

export const badge = (kind) => html("span", { class: "badge", "aria-hidden": true }, MARKS[kind]);

/** A pile in outline. Only a finished one shows its rank. */
export function pile({ verdict, rank }, classes = "") {
  const blank = () => html("span", { class: verdict === "face-down" ? "card back" : "card" });
  const isPlain = verdict === "empty" || verdict === "face-down";
  const label = rank ? `Four of ${rank}` : (VERDICTS[verdict] ?? "No pile");
  return html(
    "span",
    {
      class: `pile ${verdict} ${classes}`,
      "data-verdict": verdict,
      role: "img",
      "aria-label": label,
    },
    verdict !== "empty" && Object.keys(SUITS).map((suit) => (rank ? card(rank + suit) : blank())),
    !isPlain && badge(verdict),
  );
}

export const sideOf = (state, player) =>
  state.sides.findIndex((side) => side.players.includes(player));

export const named = (tag, name, side) => html(tag, { class: "suited", "data-side": side }, name);

export function minutes(seconds, decimals = 0) {
  const whole = Math.floor(seconds * 10 ** decimals + 1e-6) / 10 ** decimals;
  const rest = (whole % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(whole / 60)}:${rest}`;
}

export const numberWord = (count) => ["no", "one", "two", "three", "four", "five", "six"][count];
