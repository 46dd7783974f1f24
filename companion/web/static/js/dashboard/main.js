// The dashboard. Each module below draws its own part whenever the state changes.

import { keepAwake } from "../lib/awake.js";
import { keepInStep } from "../lib/clock.js";
import { byId } from "../lib/dom.js";
import { onState, poll } from "./store.js";

import "./bar.js";
import "./camera.js";
import "./deal.js";
import "./deck.js";
import "./help.js";
import "./keys.js";
import "./notices.js";
import "./phones.js";
import "./play.js";
import "./review.js";
import "./set-up.js";
import "./sound-check.js";
import "./sounds.js";
import "./stage.js";

onState(({ phase }) => {
  const shown = byId(phase === "over" ? "play" : phase);
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen !== shown;
  document.body.dataset.phase = phase;
});

keepAwake();
keepInStep({ everyMs: 1000, burst: 6 });
poll();
