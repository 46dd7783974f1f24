// The keyboard. Call keys lie far apart, so that hands do not collide.

import { device, timeOf } from "../../lib/clock.js";
import { togglePause } from "./bar.js";
import { act, state } from "../store.js";

export const CALL_KEYS = ["A", "L", "Z", "M"];

export function call(player, event) {
  act("/api/call", { player, device, at: timeOf(event) });
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
}

const SHORTCUTS = {
  P: togglePause,
  U: () => state.can_undo && act("/api/undo"),
  F: toggleFullScreen,
};

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=range], [type=checkbox]), select");
  if (!state || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toUpperCase();
  const player = state.players[CALL_KEYS.indexOf(key)] ?? state.players[Number(key) - 1];
  const isOnAControl =
    event.target.matches("button, a, summary, input") && event.target.offsetParent;
  if (player) call(player, event);
  else if (key === "ENTER" && !isOnAControl && !document.querySelector("dialog[open]")) {
    event.preventDefault();
    const primaries = document.querySelectorAll(".screen:not([hidden]) .primary");
    [...primaries].find((button) => button.offsetParent)?.click();
  } else SHORTCUTS[key]?.();
});
