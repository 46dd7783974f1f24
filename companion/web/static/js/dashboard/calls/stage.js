// A call on the stage: who and when, each pile checked, and the players' last word. Then the winner.

import { button, byId, html, redraw } from "../../lib/dom.js";
import { drawFinish } from "../result/finish.js";
import { badge, card, minutes, named, sideOf, SUITS, VERDICTS } from "../pieces.js";
import { editPile } from "./pile-editor.js";
import { openReview } from "./review.js";
import { drawScene } from "./scene.js";
import { act, correct, goTo, onState } from "../store.js";

const CONFETTI = 60;
// A finger may still be on its way to the button that was here a moment ago.
const STRAY_TAP_MS = 1000;

let strayTapTimer;
let asked;

function ignoreStrayTaps() {
  byId("actions").disabled = true;
  clearTimeout(strayTapTimer);
  strayTapTimer = setTimeout(() => (byId("actions").disabled = false), STRAY_TAP_MS);
}

function callHeadline(state, call) {
  const caller = call.player ?? "Somebody";
  const title =
    {
      rejected: call.player ? `Not yet, ${caller}. Play on!` : "Play on!",
      who: "Who shouted?",
      "too-close": "Too close to call!",
    }[call.ruling] ?? `${caller} calls!`;
  const isBlind = call.ruling === "waiting" && state.camera.health !== "live";
  const how = { voice: "shouted", key: "pressed", buzzer: "buzzed" }[call.via];
  return [
    badge(call.ruling),
    html(
      "div",
      {},
      html("h1", {}, title),
      html(
        "p",
        { class: "reason" },
        isBlind ? "I can't see the table. Check the piles yourselves." : call.reason,
      ),
      html("p", { class: "when" }, `${caller} ${how} at ${minutes(call.at, 1)}`),
    ),
  ];
}

function winnerHeadline({ sides, outcome, champion, clock_s: clock, rules }) {
  const side = sides[outcome.side];
  const wins = side && `${side.name} ${side.players.length > 1 ? "win" : "wins"}`;
  return html(
    "div",
    {},
    html("h1", {}, side ? `${wins}${champion === null ? "" : " the match"}!` : "No winner"),
    html("p", { class: "reason" }, `${outcome.reason} Time:\u00A0${minutes(clock, 1)}`),
    html(
      "p",
      { class: "tally" },
      sides.map(({ name, wins }, index) => named("span", `${name} ★ ${wins}`, index)),
      rules.first_to && html("span", { class: "muted" }, `First to ${rules.first_to}`),
    ),
  );
}

function checkedPile(call, pile) {
  const wrong = pile.odd.map((odd) => odd.card);
  const advice = pile.advice && pile.advice[0].toUpperCase() + pile.advice.slice(1);
  const words = pile.verdict === "unclear" ? (advice ?? VERDICTS.unclear) : VERDICTS[pile.verdict];
  const showsCards = pile.cards.length > 0 && ["four-of-a-kind", "mismatch"].includes(pile.verdict);
  const chips = pile.cards.map((code) => card(code, wrong.includes(code) ? "chip odd" : "chip"));
  return button(
    [badge(pile.verdict), showsCards ? chips : words],
    () => editPile(call.number, pile.id),
    { "data-verdict": pile.verdict, title: `${words}. Tap to correct it.` },
  );
}

const playerButton = (state, player, label, onclick, classes = "") =>
  button(label, onclick, { class: `suited ${classes}`, "data-side": sideOf(state, player) });

function whoButtons(state, call) {
  const offered = state.players.filter((player) => call.candidates.includes(sideOf(state, player)));
  return [
    (offered.length ? offered : state.players).map((player) =>
      playerButton(
        state,
        player,
        `It was ${player}`,
        () => correct({ call: call.number, player }),
        offered.length === 1 ? "primary" : "",
      ),
    ),
    button(offered.length ? "No. Play on" : "Nobody. Play on", () =>
      correct({ call: call.number, good: false }),
    ),
  ];
}

function tooCloseButtons(state) {
  return state.calls
    .filter(({ ruling }) => ruling === "too-close")
    .map(({ number, player }) =>
      player
        ? playerButton(state, player, `${player} was first`, () =>
            correct({ call: number, good: true }),
          )
        : button("Name the other caller", () => openReview(number)),
    );
}

function actions(state, call) {
  const rule = (label, good) => button(label, () => correct({ call: call.number, good }));
  const always = [
    call && button("Evidence", () => openReview(call.number)),
    state.can_undo && button("Undo", () => act("/api/undo")),
  ];
  if (state.phase === "over") {
    return [
      button(state.champion === null ? "Deal again" : "New match", () => goTo("deal"), {
        class: "primary",
      }),
      call?.ruling === "upheld" && rule("Overrule: not a win", false),
      call?.ruling === "rejected" && call.player && rule("Overrule: the call was good", true),
      state.outcome.side === null &&
        state.players.map((winner) =>
          playerButton(state, winner, `${winner} won`, () => correct({ winner })),
        ),
      always,
      button("Change players", () => goTo("set-up")),
    ];
  }
  if (call.ruling === "too-close") return [tooCloseButtons(state), always];
  if (call.ruling === "rejected")
    return [call.player && rule("Overrule: the call was good", true), always];
  if (!call.player) return [whoButtons(state, call), always];
  return [rule(`✓ Good: ${call.player} wins`, true), rule("✗ Not good. Play on", false), always];
}

function throwConfetti() {
  const suits = Object.values(SUITS);
  byId("confetti").replaceChildren(
    ...Array.from({ length: CONFETTI }, (_, i) =>
      html(
        "span",
        {
          style: `left: ${Math.random() * 100}%; color: var(--side-${i % 4}); animation-delay: ${Math.random() * 1.2}s`,
          onanimationend: (event) => event.target.remove(),
        },
        suits[i % 4],
      ),
    ),
  );
}

onState((state, before) => {
  const call = state.calls.find(({ number }) => number === state.focus);
  const isOver = state.phase === "over";
  const isStaged = isOver || (Boolean(call) && !state.paused);
  const question = isStaged && JSON.stringify([state.phase, call?.number, call?.player, call?.ruling]);
  if (question && question !== asked) ignoreStrayTaps();
  asked = question;
  byId("stage").hidden = !isStaged;
  byId("play").classList.toggle("judging", isStaged);
  byId("play").classList.toggle("over", isOver);
  if (!isStaged) return;
  if (isOver && before && before.phase !== "over" && state.winner) throwConfetti();

  const ruling = call && [call.number, call.player, call.ruling, call.candidates];
  byId("headline").dataset.ruling = call?.ruling ?? "";
  redraw(
    byId("headline"),
    isOver ? [state.game, state.outcome] : [state.game, ruling, call.reason, state.camera.health],
    () => (isOver ? winnerHeadline(state) : callHeadline(state, call)),
  );
  redraw(
    byId("actions"),
    [state.game, ruling, state.outcome, state.can_undo, state.calls.map((c) => c.ruling)],
    () => actions(state, call),
  );
  const piles = call?.piles ?? [];
  redraw(
    byId("checked"),
    [state.focus, piles.map(({ id, verdict, cards, advice }) => [id, verdict, cards, advice])],
    () => piles.map((pile) => checkedPile(call, pile)),
  );
  drawFinish(state);
  drawScene(state, call);
  byId("claim").hidden = byId("scene").hasAttribute("hidden");
});
