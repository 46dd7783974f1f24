// The deal, step by step and in a diagram, and then the countdown.

import { byId, html, redraw, setText } from "../../lib/dom.js";
import { card, named, numberWord, pile } from "../pieces.js";
import { mountPreview } from "../set-up/preview.js";
import { act, goTo, onState } from "../store.js";

// Percent of the diagram, clockwise from the bottom like the default seats.
const PLACES = {
  1: [[50, 80]],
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
// How many piles fit side by side at a seat of the diagram. More than that are drawn smaller.
const ROOM = { 1: 12, 2: 11, 3: 5, 4: 3.5 };
const PILES_DEALT = 12;
const ANY_FOUR = ["7S", "QH", "3C", "10D"];

function share({ sides, teams }) {
  const counts = sides.map(({ needed }) => numberWord(needed));
  if (sides.length === 1) return `${counts[0]} piles`;
  if (new Set(counts).size === 1) return `${counts[0]} piles ${teams ? "a team" : "each"}`;
  return sides.map(({ name }, index) => `${counts[index]} for ${name}`).join(", ");
}

function steps(state) {
  const { sides, deal, games_played: played } = state;
  const each = share(state);
  const isShort = sides.length === 1 && sides[0].needed < PILES_DEALT;
  const hasBegun = !deal?.gather && deal?.dealt.some(Boolean);
  return [
    {
      title: deal?.gather ? "Gather and shuffle" : "Shuffle well",
      note: played ? "The last game left the deck in fours." : "So that no pile starts ready.",
      done: hasBegun,
    },
    isShort
      ? { title: "Aces to sevens", note: "Just those 28 cards.", problems: deal?.jokers }
      : { title: "No jokers", note: "Just the 52 cards.", problems: deal?.jokers },
    { title: "Four face up", note: "In a row, in the middle.", problems: deal?.middle },
    {
      title: each[0].toUpperCase() + each.slice(1),
      note: "Piles of four, face down. No peeking!",
      problems: deal?.piles,
    },
  ].map(({ problems, ...step }) => ({
    // An empty table has everything wrong with it, and saying so helps nobody.
    problems: hasBegun ? problems : null,
    done: problems?.length === 0 && !deal.gather && (hasBegun || !deal.middle.length),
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

function diagram({ sides, deal, rules }) {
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
      const ahead = rules.head_starts_s?.[index];
      const parts = [
        html(
          "div",
          { class: "piles", style: `--room: ${ROOM[sides.length]}; --count: ${side.needed}` },
          piles,
        ),
        named("h3", [side.name, ahead > 0 && html("small", {}, ` starts ${ahead} s ahead`)], index),
      ];
      return html("div", { style: at(place) }, place[1] < 50 ? parts.reverse() : parts);
    }),
  ];
}

byId("start").onclick = () => act("/api/start");
byId("deal-back").onclick = () => goTo("set-up");

onState((state) => {
  if (state.phase === "countdown") {
    setText(byId("count"), String(Math.max(1, Math.ceil(state.countdown_s))));
    const first = state.sides.filter(
      (side) => side.starts_in_s <= Math.min(...state.sides.map((each) => each.starts_in_s)),
    );
    const isEven = first.length === state.sides.length;
    setText(
      byId("get-ready"),
      isEven ? "Get ready…" : `${first.map(({ name }) => name).join(" and ")} first…`,
    );
  }
  if (state.phase !== "deal") return;
  const shown = [
    state.deal,
    state.teams,
    state.rules,
    state.games_played,
    state.sides.map(({ name, needed }) => [name, needed]),
  ];
  redraw(byId("steps"), shown, () => steps(state).map(step));
  redraw(byId("diagram"), shown, () => diagram(state));
  byId("diagram").setAttribute("aria-label", `Four cards in the middle, and ${share(state)}`);
  byId("deal-viewer").hidden = state.camera.health === "none";
});

mountPreview(byId("deal-viewer"));
