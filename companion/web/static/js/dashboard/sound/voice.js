// Speaking, and only in a voice that is on this machine: the others send the words to a server.

import { post, watching } from "../../lib/api.js";
import { isAudible } from "./speaker.js";

// Apple lists its joke voices first, so these plain ones of macOS, iOS and Windows are looked for.
const PLAIN = /Samantha|Daniel|Karen|Moira|Tessa|Rishi|Microsoft/;
// What these say is true for a moment only, so whatever they talk over is out of date.
const URGENT = ["count", "reveal", "ruling"];

const speech = globalThis.speechSynthesis;
const unfinished = new Map();
let warning = Promise.resolve();

function localVoice() {
  const merit = (voice) =>
    2 * Number(PLAIN.test(voice.name)) +
    Number(voice.lang === navigator.language) +
    0.5 * Number(voice.default);
  return speech
    ?.getVoices()
    .filter((voice) => voice.localService && voice.lang.startsWith("en"))
    .sort((a, b) => merit(b) - merit(a))[0];
}

export const hasVoice = () => Boolean(localVoice());

/** The microphone hears the host too. Told the words, it takes them for no call, and listens on. */
function warnHearing(speaking) {
  if (!watching) warning = warning.then(() => post("/api/speaking", speaking)).catch(() => {});
}

/** Lines that are given together are all said, in order. A ruling is never cut short. */
export function speak(lines) {
  const voice = localVoice();
  if (!voice || !isAudible()) return;
  const saying = [...unfinished.values()];
  if (saying.length && !saying.includes("ruling") && lines.some((l) => URGENT.includes(l.kind))) {
    speech.cancel();
    unfinished.clear();
  }
  for (const { kind, text } of lines) {
    const words = new SpeechSynthesisUtterance(text.replaceAll(" & ", " and "));
    Object.assign(words, { voice, lang: voice.lang });
    words.onstart = () => warnHearing({ text: words.text });
    words.onend = words.onerror = () =>
      unfinished.delete(words) && !unfinished.size && warnHearing({});
    unfinished.set(words, kind);
    speech.speak(words);
  }
}

// Browsers load their voices on first being asked.
speech?.getVoices();
// Safari lets a page speak later only if it has once spoken during a touch.
addEventListener(
  "click",
  () => {
    const voice = localVoice();
    if (voice) speech.speak(Object.assign(new SpeechSynthesisUtterance(""), { voice }));
  },
  { once: true },
);
