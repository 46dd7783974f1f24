// The camera's picture: what of it can be read, and seats to drag or move with the arrow keys.

import { picture } from "../../lib/api.js";
import { html, redraw, sleep, svg } from "../../lib/dom.js";
import { act, onState } from "../store.js";

const FRAME_MS = 130;
const NUDGE = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE_STEP = 0.03;

const within = (value) => Math.min(Math.max(value, 0), 1);
const spotOf = new WeakMap();

function place(seat, spot) {
  const [x, y] = spot.map(within);
  spotOf.set(seat, { x, y });
  Object.assign(seat.style, { left: `${x * 100}%`, top: `${y * 100}%` });
}

export function mountPreview(viewer, { withSeats = true } = {}) {
  const image = html("img", { alt: "", draggable: false });
  const [spots, seats] = [html("div"), html("div")];
  const area = svg("svg", { class: "readable", preserveAspectRatio: "none", "aria-hidden": true });
  const frame = html("div", { class: "preview" }, image, area, spots, withSeats && seats);
  viewer.append(frame);
  showFrames(image);

  onState(({ camera, sides, middle, picture: freshness }) => {
    const [width, height] = camera.size_wh ?? [16, 9];
    frame.style.setProperty("--aspect", String(width / height));
    frame.classList.toggle("stopped", freshness !== "live");
    area.setAttribute("viewBox", `0 0 ${width} ${height}`);
    area.classList.toggle("fine", camera.advice?.length === 0);
    redraw(
      area,
      [camera.readable, width, height],
      () => camera.readable && readable(camera.readable, width, height),
    );
    const trouble = (camera.advice ?? [])
      .slice(0, 1)
      .map((advice) => advice.at)
      .filter(Boolean);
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
      if (!element.classList.contains("held")) place(element, spot);
    });
  });
}

/** A line round the part of the table that can be read, and shade on the rest. */
function readable(corners, width, height) {
  const inside = corners.length ? `M${corners.join(" ")}Z` : "";
  return [
    svg("path", { class: "beyond", d: `M0,0H${width}V${height}H0Z${inside}` }),
    svg("polygon", { points: corners.join(" ") }),
  ];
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
  const moveTo = (x, y) => place(element, [x, y]);
  const save = () => act("/api/seats", { side, ...spotOf.get(element) });
  let hasMoved = false;

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    element.classList.add("held");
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
    element.classList.remove("held");
  };
  element.onkeydown = (event) => {
    if (!NUDGE[event.key]) return;
    event.preventDefault();
    const [{ x, y }, [right, down]] = [spotOf.get(element), NUDGE[event.key]];
    moveTo(x + right * NUDGE_STEP, y + down * NUDGE_STEP);
    save();
  };
  return element;
}
