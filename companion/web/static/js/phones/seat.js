// A player's phone: a full-screen buzzer, and their own microphone.

import { isLockedOut, Refusal } from "../lib/api.js";
import { keepAwake } from "../lib/awake.js";
import { keepInStep, now, timeOf } from "../lib/clock.js";
import { byId, setText } from "../lib/dom.js";
import { Microphone } from "../lib/microphone.js";
import { faceOf } from "./faces.js";
import { deliver } from "./presses.js";

// Long enough to read why a press did not count, before the table's news covers it.
const TROUBLE_SHOWN_S = 4;
const SHRINK = 0.92;
const SMALLEST_PX = 10;
const WIN_BUZZ_MS = [120, 60, 120, 60, 400];

const MICROPHONE_TROUBLE = {
  interrupted: "The microphone was interrupted. Tap here to listen again.",
  muted: "This phone's microphone is muted. Unmute it and tap here, or use the buzzer.",
};

const [buzzer, label, status] = [byId("buzzer"), byId("buzzer-label"), byId("status")];
const [listen, wake] = [byId("listen"), byId("wake")];
const microphone = new Microphone(1);
let face = { look: "dim", big: "…", small: "" };
let isPressing = false;
let pressTrouble = { text: "", until: 0 };

/** As large as fits with no word broken. */
function fitLabel() {
  label.style.fontSize = "";
  const overflows = () =>
    label.scrollWidth > label.clientWidth || label.scrollHeight > buzzer.clientHeight;
  let size = parseFloat(getComputedStyle(label).fontSize);
  while (overflows() && size > SMALLEST_PX) label.style.fontSize = `${(size *= SHRINK)}px`;
}

function draw(next) {
  if (next.look === "won" && face.look !== "won") navigator.vibrate?.(WIN_BUZZ_MS);
  const isNew = next.big !== face.big || next.look !== face.look;
  face = next;
  document.body.dataset.look = face.look;
  buzzer.classList.toggle("live", face.look === "lit");
  setText(label, face.big);
  setText(status, face.small);
  drawMicrophone();
  if (isNew) fitLabel();
}

function drawMicrophone() {
  const { state, problem } = microphone;
  const trouble = MICROPHONE_TROUBLE[state] ?? problem;
  wake.hidden = !trouble;
  setText(wake, trouble);
  const turnOff = state === "listening" ? "● Listening. Turn off" : "Turn the microphone off";
  setText(listen, microphone.on ? turnOff : "Use this phone's microphone");
}

function show({ seat }) {
  setText(byId("player"), seat.player);
  document.title = `${seat.player}'s buzzer`;
  document.body.dataset.side = seat.side;
  listen.hidden = seat.hearing === "off";
  if (listen.hidden) microphone.stop();
  const next = faceOf(seat);
  draw(now() < pressTrouble.until ? { ...next, small: pressTrouble.text } : next);
}

function showTrouble(error) {
  if (!isLockedOut(error)) {
    return draw({ ...face, look: "dim", small: "Lost the table. Trying again…" });
  }
  microphone.stop();
  listen.hidden = true;
  draw({ look: "dim", big: "Scan again", small: error.message, barred: true });
}

/** While one press is on its way, a hammering thumb adds no more: the first is what counts. */
async function press(event) {
  if (face.barred || isPressing) return;
  navigator.vibrate?.(60);
  isPressing = true;
  const outcome = await deliver(timeOf(event)).catch((error) => error);
  isPressing = false;
  if (outcome?.seat) {
    pressTrouble.until = 0;
    return show(outcome);
  }
  const text = outcome instanceof Refusal ? outcome.message : "That tap did not get through.";
  pressTrouble = { text, until: now() + TROUBLE_SHOWN_S };
}

buzzer.onpointerdown = press;
buzzer.onclick = (event) => event.detail === 0 && press(event);
// Optional: a long press opens a menu on Android alone.
buzzer.oncontextmenu = (event) => event.preventDefault();
wake.onclick = () => microphone.restart();

listen.onclick = () => {
  if (!isSecureContext) byId("warning").showModal();
  else if (microphone.on) microphone.stop();
  else microphone.start();
};

// The plain page's "Go on" asks for the microphone, once: not again from a bookmark or a reload.
if (location.hash === "#listen") {
  history.replaceState(null, "", location.pathname + location.search);
  microphone.start();
}
new ResizeObserver(fitLabel).observe(buzzer);
document.fonts.addEventListener("loadingdone", fitLabel);
keepAwake();
keepInStep({
  everyMs: 200,
  burst: 40,
  onAnswer: show,
  onFailure: showTrouble,
  isHeld: () => isPressing,
});
