// The table's microphone: turning it on, and saying when the game is on keys alone.

import { byId, setText } from "../../lib/dom.js";
import { Microphone } from "../../lib/microphone.js";
import { onState, state } from "../store.js";

export const microphone = new Microphone(2);
const lamp = byId("microphone-lamp");

/** Ask for the microphone, unless the table has turned it off or it would be of no use. */
export function wantMicrophone() {
  if (localStorage.microphone !== "off" && state.hearing.state !== "off") microphone.start();
}

export function insistOnMicrophone() {
  localStorage.microphone = "on";
  return microphone.start();
}

export function whyDeaf({ hearing }) {
  if (hearing.state === "off") return hearing.problem ?? "The demo makes its own calls.";
  if (hearing.state === "listening") return hearing.problem;
  if (microphone.problem) return microphone.problem;
  if (hearing.state === "loading") {
    return hearing.downloaded === null
      ? "The speech model is loading."
      : `The speech model is downloading, once: ${Math.round(hearing.downloaded * 100)}%.`;
  }
  return microphone.waitsForATouch ? "Tap anywhere to wake the microphone." : null;
}

export function hearingNotice(state) {
  const why = !state.demo && state.phase === "deal" && whyDeaf(state);
  return why && (state.hearing.state === "listening" ? why : `${why} Keys and buttons still work.`);
}

lamp.onclick = () => {
  if (!microphone.on) return insistOnMicrophone();
  localStorage.microphone = "off";
  microphone.stop();
};

onState((state, before) => {
  // A page that is reloaded in mid-game goes on listening.
  if (!before && state.phase !== "set-up") wantMicrophone();
  const listening = state.hearing.state === "listening";
  lamp.hidden = Boolean(state.demo);
  lamp.classList.toggle("on", listening);
  setText(lamp, listening ? "Listening" : "Keys only");
  lamp.title = whyDeaf(state) ?? "Turn the microphone on or off";
});
