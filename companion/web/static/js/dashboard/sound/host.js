// The host: says each of the referee's lines once, shows the same words large, and counts down.

import { byId, setText } from "../../lib/dom.js";
import { callInFocus } from "../pieces.js";
import { onState } from "../store.js";
import { isAudible, waitsForATouch } from "./speaker.js";
import { play } from "./tones.js";
import { hasVoice, speak } from "./voice.js";

// Time to look up from the cards, and then to read at a child's pace.
const [LOOK_UP_MS, LETTER_MS] = [4000, 70];
const NOTICE_MS = 15_000;
const COUNTS = { 1: "One", 2: "Two", 3: "Three" };
// A tune already stands for every other kind of line.
const WITHOUT_A_TUNE = ["deal", "nudge", "stalled", "notice"];

let shown = [];
let shownUntil = 0;
let apologyUntil = 0;

export const soundNotice = () =>
  performance.now() < apologyUntil &&
  "This browser has no voice of its own. I will use tones, and put my words on the screen.";

function say(lines, tune) {
  if (hasVoice()) return speak(lines);
  if (tune) play(tune);
  if (isAudible() && !waitsForATouch() && !sessionStorage.apologised) {
    sessionStorage.apologised = "yes";
    apologyUntil = performance.now() + NOTICE_MS;
  }
}

const secondsLeft = ({ phase, countdown_s }) =>
  phase === "countdown" ? Math.max(1, Math.ceil(countdown_s)) : null;

function countDown(state, before) {
  const left = secondsLeft(state);
  if (left in COUNTS && left !== secondsLeft(before)) {
    say([{ kind: "count", text: COUNTS[left] }], "count");
  }
  if (state.phase !== "play" || before.phase !== "countdown") return;
  const starting = state.sides.filter((side) => !side.starts_in_s);
  const names = starting.map((side) => side.name).join(" and ");
  const lines = [
    { kind: "count", text: starting.length === state.sides.length ? "Go!" : `${names}, go!` },
  ];
  play("go");
  say(lines);
  show(lines);
}

function show(lines) {
  const followsARuling = lines.every(({ kind }) => kind === "score");
  shown = followsARuling ? [...shown, ...lines] : lines;
  shownUntil = performance.now() + LOOK_UP_MS + LETTER_MS * wordsOf(shown).length;
}

const wordsOf = (lines) => lines.map(({ text }) => text).join(" ");
const bare = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

/** What the stage's headline already says large is not written twice. */
function caption() {
  const headline = byId("headline").offsetParent ? bare(byId("headline").textContent) : "";
  const sentences = wordsOf(shown).match(/.+?([.!?](?=\s)|$)/g) ?? [];
  return sentences.filter((sentence) => !headline.includes(bare(sentence))).join("");
}

onState((state, before) => {
  if (!before) return;
  const subject = (of) => JSON.stringify([of.phase, of.focus, callInFocus(of)?.reason]);
  const isPast = subject(state) !== subject(before);
  if (isPast || performance.now() > shownUntil) shown = [];
  countDown(state, before);
  const isKnown = (line) => before.say.some(({ id, text }) => id === line.id && text === line.text);
  const lines = state.say.filter((line) => !isKnown(line));
  if (lines.length) {
    say(lines, lines.some(({ kind }) => WITHOUT_A_TUNE.includes(kind)) && "look");
    show(lines);
  }
  setText(byId("said"), caption().trim());
});
