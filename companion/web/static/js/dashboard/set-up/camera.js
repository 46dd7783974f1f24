// Choosing a camera, and its advice. In mid-game the same panel opens in a dialog.

import { get, post, watching } from "../../lib/api.js";
import { byId, html, redraw, setText } from "../../lib/dom.js";
import { openPhones } from "../phones.js";
import { mountPreview } from "./preview.js";
import { act, onState, state, toast } from "../store.js";

const LOOK_FOR_CAMERAS_MS = 3000;

const [panel, dialog, choice, lamp] = ["camera-panel", "table", "camera-choice", "camera-lamp"].map(
  byId,
);
let cameras = [];

async function lookForCameras() {
  if (watching || (state && !panel.offsetParent)) return;
  cameras = (await get("/api/cameras").catch(() => ({ cameras }))).cameras;
}

choice.onchange = async () => {
  choice.disabled = true;
  await act("/api/camera", { name: choice.value });
  choice.disabled = false;
  choice.blur();
};
byId("mirrored").onchange = () => act("/api/camera", { mirrored: byId("mirrored").checked });
byId("reset-seats").onclick = () => act("/api/seats", { reset: true });
byId("phone-as-camera").onclick = openPhones;
byId("watch-demo").onclick = () =>
  post("/api/demo", {}, 60_000).then(({ url }) => location.assign(url), toast);

lamp.onclick = () => {
  dialog.append(panel);
  dialog.showModal();
};
dialog.onclose = () => byId("camera-home").append(panel);

function adviceLines({ advice, readable }, phase) {
  if (phase === "play")
    return html("p", {}, "The picture is blurred in play, so that nobody's hand shows.");
  if (!advice) return null;
  // One thing at a time: the next is said once this is put right.
  if (advice.length) return html("p", {}, advice[0].text);
  return html(
    "p",
    { class: "fine" },
    `The camera is well placed. ${readable ? "Play inside the line, and drag" : "Drag"} the names to where you sit.`,
  );
}

onState(({ camera, demo, phase, picture }) => {
  const isBlind = camera.health === "none";
  const names = [...new Set([...cameras, camera.name])].filter(Boolean);
  redraw(choice, names, () => [
    names.map((name) => html("option", { value: name }, name)),
    html("option", { value: "" }, "No camera"),
  ]);
  if (!choice.disabled && document.activeElement !== choice) choice.value = camera.name ?? "";
  if (demo) choice.disabled = true;

  const mode =
    camera.size_wh && `${camera.size_wh.join("×")}${camera.fps ? `, ${camera.fps} fps` : ""}`;
  setText(byId("camera-mode"), mode || (isBlind ? "" : camera.message));
  byId("mirrored").checked = camera.mirrored;
  byId("mirrored").parentElement.hidden = isBlind || Boolean(demo);
  byId("camera-viewer").hidden = byId("reset-seats").hidden = isBlind;
  byId("open-deck").hidden = isBlind || phase === "play";
  byId("no-camera").hidden = !isBlind;
  setText(
    byId("no-camera-reason"),
    camera.message ||
      "Plug one in and choose it above. Or deal anyway: you check the piles, and I keep the time and the score.",
  );
  redraw(
    byId("advice"),
    [camera.advice, Boolean(camera.readable), phase],
    () => !isBlind && adviceLines(camera, phase),
  );

  const isLate = picture === "late" && !demo?.held;
  lamp.classList.toggle("on", picture === "live");
  lamp.classList.toggle("warning", isLate);
  const name = demo ? "Demo: a simulated table" : picture === "live" ? "Camera" : "No camera";
  setText(lamp, isLate ? "Picture late" : name);
});

mountPreview(byId("camera-viewer"));
lookForCameras();
setInterval(lookForCameras, LOOK_FOR_CAMERAS_MS);
