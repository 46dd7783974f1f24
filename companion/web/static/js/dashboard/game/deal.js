// The deal, step by step and in a diagram, and then the countdown.

import { byId, html, redraw, setText } from "../../lib/dom.js";
import { card, named, numberWord, pile } from "../pieces.js";
import { mountPreview } from "../set-up/preview.js";
import { act, goTo, onState } from "../store.js";

// Percent of the diagram, clockwise from the bottom like the default seats.
const PLACES = {
  2: [
    [50, 80],
    [50, 20],
  ],
  3: [
    [50, 80],
    [25, 22],
    [75, 22],
  ],
  4: [
    [50, 80],
    [16, 50],
    [50, 20],
    [84, 50],
  ],
};
const ANY_FOUR = ["7S", "QH", "3C", "10D"];

function steps({ sides, teams, deal }) {
  const each = `${numberWord(sides[0].needed)} piles ${teams ? "a team" : "each"}`;
  const hasBegun = deal?.dealt.some(Boolean);
  return [
    { title: "Shuffle well", note: "The last game left the deck in fours.", done: hasBegun },
    { title: "No jokers", note: "Just the 52 cards.", problems: deal?.jokers },
    { title: "Four face up", note: "In a row, in the middle.", problems: deal?.middle },
    {
      title: each[0].toUpperCase() + each.slice(1),
      note: "Four cards in each, face down. No peeking!",
      problems: deal?.piles,
    },
  ].map(({ problems, ...step }) => ({
    // An empty table has everything wrong with it, and saying so helps nobody.
    problems: hasBegun ? problems : null,
    done: problems?.length === 0 && (hasBegun || !deal.middle.length),
    ...step,
  }));
}

const step = ({ title, note, done, problems }, index) =>
  html(
    "li",
    { class: done ? "done" : "" },
    html("span", { class: "badge" }, done ? "✓" : index + 1),
    html("strong", {}, title),
    problems?.length ? html("p", { class: "problem" }, problems.join(" ")) : html("p", {}, note),
  );

function diagram({ sides, deal }) {
  const at = ([x, y]) => `left: ${x}%; top: ${y}%`;
  const hasBegun = deal?.dealt.some(Boolean);
  return [
    html(
      "div",
      { class: "middle", style: at([50, 50]) },
      ANY_FOUR.map((code) => card(code)),
    ),
    sides.map((side, index) => {
      const place = PLACES[sides.length][index];
      const piles = Array.from({ length: side.needed }, (_, number) =>
        pile({ verdict: hasBegun && number >= deal.dealt[index] ? "empty" : "face-down" }),
      );
      const parts = [html("div", { class: "piles" }, piles), named("h3", side.name, index)];
      return html("div", { style: at(place) }, place[1] < 50 ? parts.reverse() : parts);
    }),
  ];
}

byId("start").onclick = () => act("/api/start");
byId("deal-back").onclick = () => goTo("set-up");

onState((state) => {
  if (state.phase === "countdown")
    setText(byId("count"), String(Math.max(1, Math.ceil(state.countdown_s))));
  if (state.phase !== "deal") return;
  const shown = [state.deal, state.teams, state.sides.map((side) => side.name)];
  redraw(byId("steps"), shown, () => steps(state).map(step));
  redraw(byId("diagram"), shown, () => diagram(state));
  byId("diagram").ariaLabel =
    `Four cards in the middle, and ${state.sides[0].needed} piles at each seat`;
  byId("deal-viewer").hidden = state.camera.health === "none";
  setText(
    byId("deal-hint"),
    state.camera.advice?.[0]?.text ??
      (state.deal
        ? "The countdown starts by itself once the deal is right."
        : "Start when everyone is ready."),
  );
});

mountPreview(byId("deal-viewer"));
