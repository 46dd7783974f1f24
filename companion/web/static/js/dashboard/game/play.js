// The race: the clock, each side's piles, and the big buttons.

import { byId, html, redraw, setText } from "../../lib/dom.js";
import { fit } from "../frame/fitting.js";
import { call, CALL_KEYS } from "../frame/keys.js";
import { minutes, pile } from "../pieces.js";
import { onState } from "../store.js";

const URGENT_S = 10;
const ORDER = ["four-of-a-kind", "mismatch", "unclear", "face-down"];

function callButton(state, player, side) {
  const key = CALL_KEYS[state.players.indexOf(player)];
  return html(
    "button",
    {
      class: "caller",
      "aria-label": `${player} calls ${state.rules.phrase}`,
      onpointerdown: (event) => call(player, event),
      // A click with no pointer is the keyboard's, or a screen reader's.
      onclick: (event) => event.detail === 0 && call(player, event),
    },
    html("span", {}, side.players.length > 1 ? `${player}!` : `${state.rules.phrase}!`),
    html("kbd", {}, key),
  );
}

const sidePanel = (state, side, index) =>
  html(
    "article",
    { class: "panel side", "data-side": index },
    html(
      "header",
      {},
      html("h2", { class: "suited" }, side.name),
      html("span", { class: "wins" }),
      html("span", { class: "score" }),
    ),
    fit(html("div", { class: "tray fitted" }, html("div", { class: "piles" }))),
    html(
      "div",
      { class: "callers control" },
      side.players.map((player) => callButton(state, player, side)),
    ),
  );

function slots({ piles, needed }, isBlind) {
  const sorted = [...piles].sort((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict));
  return Array.from(
    { length: needed },
    (_, i) => sorted[i] ?? { verdict: isBlind ? "face-down" : "empty" },
  );
}

function drawSide(panel, side, before, isBlind) {
  const wasUp = new Set(before?.piles.map(({ rank }) => rank));
  const piles = slots(side, isBlind);
  redraw(panel.querySelector(".piles"), piles, () =>
    piles.map((shown) => pile(shown, wasUp.has(shown.rank) ? "" : "new")),
  );
  redraw(panel.querySelector(".score"), [side.finished, side.out, isBlind], () =>
    side.out ? "Out" : !isBlind && [side.finished, html("small", {}, `/${side.needed}`)],
  );
  setText(panel.querySelector(".wins"), side.wins ? `★ ${side.wins}` : "");
  panel.classList.toggle("out", side.out);
  panel.classList.toggle("ready", side.finished >= side.needed);
}

function tip({ rules, hearing }) {
  const how = hearing.state === "listening" ? `shout “${rules.phrase}!”` : "press your key.";
  return [
    pile({ verdict: "four-of-a-kind", rank: "7" }),
    html(
      "span",
      {},
      "Lay each finished pile ",
      html("b", {}, "fanned, apart, and in the picture"),
      `. All up? Then ${how}`,
    ),
  ];
}

onState((state, before) => {
  if (state.phase !== "play") return;
  const { rules, sides } = state;
  const left = rules.time_limit_s && Math.max(0, Math.ceil(rules.time_limit_s - state.clock_s));
  setText(byId("clock"), minutes(left ?? state.clock_s));
  byId("clock").classList.toggle("urgent", left !== null && left <= URGENT_S);
  byId("carry-on").hidden = !state.paused;
  byId("play").classList.toggle("paused", state.paused);

  const panels = byId("sides");
  panels.className = `sides-${sides.length}`;
  redraw(panels, [state.players, state.teams, rules.phrase], () =>
    sides.map((side, index) => sidePanel(state, side, index)),
  );
  sides.forEach((side, index) =>
    drawSide(panels.children[index], side, before?.sides[index], state.camera.health !== "live"),
  );
  redraw(byId("tip"), [rules.phrase, state.hearing.state], () => tip(state));
});
