// The camera's picture of a claim, zoomed to its piles, with a mark on each and the wrong card ringed.

import { picture } from "../../lib/api.js";
import { byId, redraw, svg } from "../../lib/dom.js";
import { MARKS } from "../pieces.js";

const [scene, image, marks] = ["scene", "scene-picture", "scene-marks"].map(byId);
let shown = null;
let isLoading = false;

async function load(call, version) {
  if (isLoading || shown === version) return;
  isLoading = true;
  const url = await picture(`/api/calls/${call.number}/frame.jpg`).catch(() => null);
  isLoading = false;
  if (!url) return;
  URL.revokeObjectURL(image.getAttribute("href"));
  image.setAttribute("href", url);
  shown = version;
}

/** The piles with a margin, widened to the shape of the stage without leaving the picture. */
function zoom(piles, size) {
  const corners = piles.flatMap((pile) => pile.outline);
  if (!corners.length) return [0, 0, ...size];
  const spans = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const centre = spans.map((span) => (Math.min(...span) + Math.max(...span)) / 2);
  const [wide, tall] = spans.map((span) => Math.max(...span) - Math.min(...span) + size[1] / 6);
  const shape = scene.clientWidth / scene.clientHeight || size[0] / size[1];
  const extent = [Math.max(wide, tall * shape), Math.max(tall, wide / shape)].map((v, axis) =>
    Math.min(v, size[axis]),
  );
  const corner = extent.map((v, axis) =>
    Math.min(Math.max(centre[axis] - v / 2, 0), size[axis] - v),
  );
  return [...corner, ...extent];
}

function mark({ verdict, outline, centre, odd }, radius) {
  const [x, y] = [centre[0], Math.max(centre[1], ...outline.map((corner) => corner[1]))];
  return svg(
    "g",
    { "data-verdict": verdict },
    svg("polygon", { points: outline.join(" ") }),
    svg("circle", { class: "mark", cx: x, cy: y, r: radius }),
    svg("text", { x, y, "font-size": radius * 1.4 }, MARKS[verdict]),
    odd.map(
      ({ at, size }) =>
        size > 0 &&
        svg("circle", {
          class: "ring",
          cx: at[0],
          cy: at[1],
          r: size * 0.85,
          "stroke-width": size / 5,
        }),
    ),
  );
}

export function drawScene(state, call) {
  const evidence = call?.evidence;
  const hasFrame = Boolean(evidence) && evidence.frame_at !== null;
  scene.toggleAttribute("hidden", !hasFrame);
  if (!hasFrame) return;
  const [width, height] = evidence.size_wh;
  const subject = `${state.game} ${call.number} ${call.side} `;
  image.style.visibility = shown?.startsWith(subject) ? "visible" : "hidden";
  load(call, `${subject}${evidence.frame_at} ${state.phase}`);
  image.setAttribute("width", width);
  image.setAttribute("height", height);
  scene.setAttribute("viewBox", zoom(call.piles, evidence.size_wh).join(" "));
  redraw(marks, call.piles, () => call.piles.map((pile) => mark(pile, height / 50)));
}
