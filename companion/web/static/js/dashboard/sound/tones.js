// Chimes, and the winner's name. In play the dashboard never speaks, so it cannot make a call.

import { byId, setText } from "../../lib/dom.js";
import { onState } from "../store.js";

// Semitones from the A above middle C.
const TUNES = {
  count: [0],
  go: [12, 12],
  pile: [19],
  call: [7, 12],
  rejected: [-9, -14],
  question: [3, 3, 10],
  won: [3, 7, 10, 15, 10, 15],
};
const NOTE_S = 0.11;

const toggle = byId("sounds");
let context = null;

const isOn = () => localStorage.sounds !== "off";

function play(tune) {
  if (!isOn() || context?.state !== "running") return;
  TUNES[tune].forEach((semitones, index) => {
    const at = context.currentTime + index * NOTE_S;
    const tone = new OscillatorNode(context, {
      type: "triangle",
      frequency: 440 * 2 ** (semitones / 12),
    });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(tune === "pile" ? 0.06 : 0.22, at);
    volume.gain.exponentialRampToValueAtTime(0.001, at + 3 * NOTE_S);
    tone.connect(volume).connect(context.destination);
    tone.start(at);
    tone.stop(at + 3 * NOTE_S);
  });
}

/** Only in a voice that is on this machine: others send the words to a server. */
function announce({ sides, outcome, rules }) {
  const voice = globalThis.speechSynthesis
    ?.getVoices()
    .find((v) => v.localService && v.lang.startsWith("en"));
  const { name, players } = sides[outcome.side];
  const couldBeACall = rules.phrase
    .toLowerCase()
    .split(" ")
    .some((word) => name.toLowerCase().includes(word));
  if (!isOn() || !voice || couldBeACall) return;
  const words = new SpeechSynthesisUtterance(
    `${players.join(" and ")} ${players.length > 1 ? "win" : "wins"}!`,
  );
  speechSynthesis.speak(Object.assign(words, { voice }));
}

function tuneFor(state, before) {
  const finished = ({ sides }) => sides.reduce((sum, side) => sum + side.finished, 0);
  const ruling = ({ calls, focus }) => calls.find(({ number }) => number === focus)?.ruling;
  if (state.phase === "countdown") {
    return Math.ceil(state.countdown_s) !== Math.ceil(before.countdown_s) && "count";
  }
  if (state.phase !== before.phase) return { play: "go", over: "won" }[state.phase];
  if (state.phase !== "play") return null;
  if (ruling(state) !== ruling(before)) {
    return { waiting: "call", rejected: "rejected", who: "question", "too-close": "question" }[
      ruling(state)
    ];
  }
  return finished(state) > finished(before) && "pile";
}

function showToggle() {
  toggle.setAttribute("aria-pressed", isOn());
  setText(toggle, isOn() ? "Sound on" : "Sound off");
}

toggle.onclick = () => {
  localStorage.sounds = isOn() ? "off" : "on";
  showToggle();
};
for (const touch of ["pointerup", "keydown"]) {
  addEventListener(touch, () => (context ??= new AudioContext()).resume());
}
showToggle();
globalThis.speechSynthesis?.getVoices();

onState((state, before) => {
  const tune = before && tuneFor(state, before);
  if (tune) play(tune);
  if (tune === "won" && state.winner) announce(state);
});
