// A phone as the table's camera. It sends its newest frame whenever the last one has arrived.

import { post, Refusal, upload } from "../lib/api.js";
import { keepAwake } from "../lib/awake.js";
import { device, keepInStep, now } from "../lib/clock.js";
import { byId, setText, sleep } from "../lib/dom.js";

const WANTED = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } };
const FRAME_MS = 80;
const JPEG_QUALITY = 0.85;
const RETRY_MS = 1000;

const [video, status, start] = ["viewfinder", "status", "film"].map(byId);
const canvas = document.createElement("canvas");

async function sendFrame() {
  const at = now();
  Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  await upload("/api/frame", { device, at }, jpeg);
  const hint = canvas.height > canvas.width ? " Turn the phone on its side to fit more table." : "";
  setText(status, `● Filming at ${canvas.width}×${canvas.height}.${hint}`);
}

/** Until the camera ends or the table chooses another. A lost connection is waited out. */
async function film(track) {
  while (track.readyState === "live") {
    try {
      const isShowing = !document.hidden && !track.muted && video.videoWidth > 0;
      await Promise.all([isShowing && sendFrame(), sleep(FRAME_MS)]);
    } catch (error) {
      if (error instanceof Refusal && error.status !== 429) throw error;
      setText(status, "Lost the table. Trying again…");
      await sleep(RETRY_MS);
    }
  }
  setText(status, "The camera stopped.");
}

async function begin() {
  start.hidden = true;
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
    await video.play();
    await post("/api/camera/phone");
    await film(video.srcObject.getVideoTracks()[0]);
  } catch (error) {
    setText(
      status,
      error instanceof Refusal
        ? error.message
        : "The camera did not start. Allow it for this page.",
    );
  }
  video.srcObject?.getTracks().forEach((track) => track.stop());
  start.hidden = false;
}

start.onclick = begin;
keepAwake();
keepInStep({ everyMs: 1000, burst: 10 });
begin();
