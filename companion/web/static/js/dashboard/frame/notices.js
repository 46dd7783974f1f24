// What the table needs to be told, above whichever screen is showing.

import { button, byId, html, redraw } from "../../lib/dom.js";
import { hearingNotice } from "../sound/hearing.js";
import { minutes } from "../pieces.js";
import { act, connected, onState } from "../store.js";

const notice = (text, ...buttons) =>
  html("div", { class: "notice" }, html("span", {}, text), buttons);

onState((state) => {
  const { camera, resumable } = state;
  const texts = [
    !connected && "The referee is not answering. Is the program still running?",
    camera.health !== "none" && camera.health !== "starting" && camera.message,
    state.problem,
    hearingNotice(state),
    ...state.fouls.map((foul) => `Foul? ${foul}`),
  ].filter(Boolean);
  redraw(byId("notices"), [texts, resumable], () => [
    resumable &&
      notice(
        `${resumable.sides.join(" v ")} was stopped at ${minutes(resumable.clock_s)}.`,
        button("Resume that game", () => act("/api/resume", { resume: true })),
        button("Forget it", () => act("/api/resume", { resume: false })),
      ),
    texts.map((text) => notice(text)),
  ]);
});
