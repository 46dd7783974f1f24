// The dashboard. Each module below draws its own part whenever the state changes.

import { watching } from "../lib/api.js";
import { keepAwake } from "../lib/awake.js";
import { keepInStep } from "../lib/clock.js";
import { byId } from "../lib/dom.js";
import { onState, poll } from "./store.js";

import "./frame/bar.js";
import "./set-up/camera.js";
import "./game/deal.js";
import "./set-up/deck.js";
import "./frame/fitting.js";
import "./frame/help.js";
import "./frame/keys.js";
import "./frame/notices.js";
import "./phones.js";
import "./game/play.js";
import "./calls/review.js";
import "./set-up/players.js";
import "./set-up/sound-check.js";
import "./sound/tones.js";
import "./calls/stage.js";

onState(({ phase }) => {
  const shown = byId(phase === "over" ? "play" : phase);
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen !== shown;
  document.body.dataset.phase = phase;
});

keepAwake();
if (!watching) keepInStep({ everyMs: 1000, burst: 6 });
poll();
