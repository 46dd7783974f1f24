// The keyboard: a key does what the screen in front says. Call keys lie far apart, so that hands
// do not collide.

import { device, timeOf } from "../../lib/clock.js";
import { act, frontDialog, state } from "../store.js";
import { togglePause } from "./bar.js";
import { isSettling } from "./taps.js";

export const CALL_KEYS = ["A", "L", "Z", "M"];

export function call(player, event) {
  act("/api/call", { player, device, at: timeOf(event) });
}

function toggleFullScreen() {
  // Optional: Safari before 16.4 has no full screen here, and the key then does nothing.
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
}

const SHORTCUTS = {
  P: togglePause,
  U: () => state.can_undo && act("/api/undo"),
  F: toggleFullScreen,
};

/** Enter presses the control that was tabbed to, or else the gold button in front. */
function goOn(event) {
  const isOnAControl = event.target.matches("button:not(.seat), a, summary, select");
  const isHammered = event.repeat || isSettling();
  if (isOnAControl && event.target.offsetParent && !isHammered) return;
  event.preventDefault();
  if (isHammered) return;
  const front = frontDialog() ?? document.querySelector(".screen:not([hidden])");
  [...front.querySelectorAll(".primary")].find((button) => button.offsetParent)?.click();
}

addEventListener("keydown", (event) => {
  // Choosing from a browser's autofill list sends a keydown with no key.
  if (!state || !event.key || event.isComposing) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter") return goOn(event);
  const target = /** @type {Element} */ (event.target);
  const isTyping = target.matches("input:not([type=range], [type=checkbox]), select");
  if (isTyping || event.repeat || frontDialog()) return;
  const key = event.key.toUpperCase();
  const player = state.players[CALL_KEYS.indexOf(key)] ?? state.players[Number(key) - 1];
  if (player) call(player, event);
  else SHORTCUTS[key]?.();
});
