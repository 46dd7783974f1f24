// One screen for each phase of the evening.

import { byId } from "../../lib/dom.js";
import { onState } from "../store.js";

onState(({ phase }) => {
  const shown = byId(phase === "over" ? "play" : phase);
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen !== shown;
  document.body.dataset.phase = phase;
});
