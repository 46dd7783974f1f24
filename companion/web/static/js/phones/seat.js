// A player's phone: a full-screen buzzer, and their own microphone.

import { post, Refusal } from "../lib/api.js";
import { keepAwake } from "../lib/awake.js";
import { device, keepInStep, timeOf } from "../lib/clock.js";
import { byId, setText, sleep } from "../lib/dom.js";
import { Microphone } from "../lib/microphone.js";

const PRESS_TRIES = 3;

const [buzzer, label, status, listen] = ["buzzer", "buzzer-label", "status", "listen"].map(byId);
const microphone = new Microphone(1);

function words(seat) {
  const call = `${seat.phrase}!`;
  if (seat.phase === "over") {
    return [
      seat.won ? "You win!" : seat.winner ? `${seat.winner} won` : "No winner",
      "Look at the table's screen.",
    ];
  }
  if (seat.phase === "sound-check")
    return [call, seat.shouting ? "Your turn: shout it!" : "Practise: tap or shout."];
  if (seat.phase !== "play")
    return [call, seat.phase === "countdown" ? "Get ready…" : "You're in. Wait for the deal."];
  if (seat.paused) return [call, "Paused."];
  if (seat.ruling) return [seat.ruling === "rejected" ? "Play on!" : "Called!", seat.reason];
  return [call, "Tap when all your piles are up."];
}

function show({ seat }) {
  const [big, small] = words(seat);
  setText(label, big);
  setText(status, small);
  document.body.dataset.side = seat.side;
  buzzer.classList.toggle("live", ["play", "sound-check"].includes(seat.phase) && !seat.paused);
  listen.hidden = seat.hearing === "off";
  setText(
    listen,
    microphone.on ? "● Listening. Turn off" : microphone.problem || "Use this phone's microphone",
  );
}

function showTrouble(error) {
  buzzer.classList.remove("live");
  setText(status, error instanceof Refusal ? error.message : "Lost the table. Trying again…");
}

async function press(event) {
  navigator.vibrate?.(60);
  const fields = { device, at: timeOf(event) };
  for (let tries = 0; tries < PRESS_TRIES; tries++) {
    try {
      return show(await post("/api/buzz", fields));
    } catch (error) {
      showTrouble(error);
      if (error instanceof Refusal) return;
      await sleep(100);
    }
  }
}

buzzer.onpointerdown = press;
buzzer.onclick = (event) => event.detail === 0 && press(event);
buzzer.oncontextmenu = (event) => event.preventDefault();

listen.onclick = () => {
  if (!isSecureContext) return byId("warning").showModal();
  if (microphone.on) microphone.stop();
  else microphone.start();
  sessionStorage.listening = microphone.wanted;
};

if (isSecureContext && (sessionStorage.listening ?? String(location.hash === "#listen")) === "true")
  microphone.start();
keepAwake();
keepInStep({ everyMs: 200, burst: 40, onAnswer: show, onFailure: showTrouble });
