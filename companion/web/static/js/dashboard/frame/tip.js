// The quiet line at the foot of the screen, while the host has nothing to say.

import { byId, html, redraw } from "../../lib/dom.js";
import { callInFocus, pile } from "../pieces.js";
import { onState } from "../store.js";

function tip(state) {
  const { phase, rules, hearing, camera, picture, demo } = state;
  const isSeen = picture !== "none";
  if (phase === "deal") {
    const usual = isSeen
      ? "The countdown starts by itself once the deal is right."
      : "Start when everyone is ready.";
    return camera.advice?.[0]?.text ?? usual;
  }
  if (phase === "over") return isSeen && "Gather the cards, and I will lead the next deal.";
  if (phase !== "play" || callInFocus(state)) return null;
  const how =
    hearing.state === "listening" || demo ? `shout “${rules.phrase}!”` : "press your key.";
  return `Lay each finished pile face up. ${isSeen ? "Fan it, and it is checked at once. " : ""}All up? Then ${how}`;
}

onState((state) => {
  const [text, isPlaying] = [tip(state), state.phase === "play"];
  byId("host").hidden = ["set-up", "sound-check", "countdown"].includes(state.phase);
  redraw(
    byId("tip"),
    text,
    () =>
      text && [isPlaying && pile({ verdict: "four-of-a-kind", rank: "7" }), html("span", {}, text)],
  );
});
