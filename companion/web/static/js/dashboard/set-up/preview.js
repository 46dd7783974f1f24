// The camera's picture, with seats that can be dragged or moved with the arrow keys.

import { picture } from "../../lib/api.js";
import { html, redraw, sleep } from "../../lib/dom.js";
import { act, onState } from "../store.js";

const FRAME_MS = 130;
const NUDGE = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE_STEP = 0.03;

const within = (value) => Math.min(Math.max(value, 0), 1);
const place = (element, [x, y]) =>
  Object.assign(element.style, { left: `${x * 100}%`, top: `${y * 100}%` });

export function mountPreview(viewer, { withSeats = true } = {}) {
  const image = html("img", { alt: "", draggable: false });
  const [spots, seats] = [html("div"), html("div")];
  const frame = html("div", { class: "preview" }, image, spots, withSeats && seats);
  viewer.append(frame);
  showFrames(image);

  onState(({ camera, sides, middle }) => {
    const [width, height] = camera.size_wh ?? [16, 9];
    frame.style.setProperty("--aspect", width / height);
    frame.classList.toggle("stopped", camera.health !== "live");
    const trouble = (camera.advice ?? []).map((advice) => advice.at).filter(Boolean);
    redraw(spots, trouble, () =>
      trouble.map(([x, y]) =>
        html("div", {
          class: "spot",
          style: `left: ${(100 * x) / width}%; top: ${(100 * y) / height}%`,
        }),
      ),
    );
    redraw(
      seats,
      sides.map((side) => side.name),
      () => [
        ...sides.map((side, index) => seat(frame, side.name, index)),
        seat(frame, "Middle", null),
      ],
    );
    [...sides.map((side) => side.seat), middle].forEach((spot, index) => {
      const element = seats.children[index];
      if (!element.isHeld) place(element, (element.spot = spot.map(within)));
    });
  });
}

/** One picture at a time, and only while it can be seen. */
async function showFrames(image) {
  for (;;) {
    const isShown = image.offsetParent && !document.hidden;
    const url = isShown && (await picture("/api/picture.jpg").catch(() => null));
    if (url) {
      URL.revokeObjectURL(image.src);
      image.src = url;
    }
    await sleep(FRAME_MS);
  }
}

function seat(frame, name, side) {
  const element = html(
    "button",
    {
      type: "button",
      class: side === null ? "seat" : "seat suited",
      "data-side": side,
      title: "Drag, or move with the arrow keys",
    },
    name,
  );
  const moveTo = (x, y) => place(element, (element.spot = [within(x), within(y)]));
  const save = () => act("/api/seats", { side, x: element.spot[0], y: element.spot[1] });
  let hasMoved = false;

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    element.isHeld = true;
    hasMoved = false;
  };
  element.onpointermove = (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    const box = frame.getBoundingClientRect();
    moveTo((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
    hasMoved = true;
  };
  element.onlostpointercapture = async () => {
    if (hasMoved) await save();
    element.isHeld = false;
  };
  element.onkeydown = (event) => {
    if (!NUDGE[event.key]) return;
    event.preventDefault();
    moveTo(...element.spot.map((value, axis) => value + NUDGE[event.key][axis] * NUDGE_STEP));
    save();
  };
  return element;
}
