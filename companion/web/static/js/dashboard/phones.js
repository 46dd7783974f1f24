// The QR codes by which phones join.

import { get, post } from "../lib/api.js";
import { byId, html, redraw, setText } from "../lib/dom.js";
import { named, sideOf } from "./pieces.js";
import { onState, toast } from "./store.js";

const dialog = byId("phones");
let invitations = { seats: [], camera: null };

export async function openPhones() {
  dialog.showModal();
  invitations = await get("/api/phones").catch(() => invitations);
}

const tile = (title, invitation, status) =>
  html(
    "div",
    { class: "panel stack" },
    title,
    html("img", { src: invitation.qr, alt: "A QR code", "data-url": invitation.url }),
    html("p", {}, status),
  );

const seatStatus = ({ joined, microphone }) =>
  joined ? `✓ Buzzer${microphone ? " and microphone" : ""}` : "Scan for your buzzer";

byId("open-phones").onclick = openPhones;
byId("new-codes").onclick = () =>
  post("/api/phones/new-codes").then((made) => (invitations = made), toast);

onState((state, before) => {
  byId("open-phones").hidden = Boolean(state.demo);
  if (!dialog.open) return;
  const isCamera = ({ camera }) => camera.name === "A phone" && camera.health === "live";
  if (isCamera(state) && !isCamera(before)) dialog.close();
  const statuses = state.phones.map(seatStatus);
  redraw(byId("invitations"), [invitations, statuses, isCamera(state)], () => [
    invitations.seats
      .slice(0, state.players.length)
      .map((invitation, index) =>
        tile(
          named("h3", state.players[index], sideOf(state, state.players[index])),
          invitation,
          statuses[index],
        ),
      ),
    invitations.camera &&
      tile(
        html("h3", {}, "Camera"),
        invitations.camera,
        isCamera(state) ? "✓ Filming" : "Scan to film the table",
      ),
  ]);
  byId("new-codes").hidden = !state.lan;
  setText(
    byId("phones-note"),
    state.lan
      ? "Join this computer's Wi-Fi first. For a camera or microphone, the phone warns that the connection is " +
          "not private: that is this computer's own certificate. Choose Advanced or Show Details, and go on."
      : "A phone can be a player's buzzer and microphone, or the camera. To let phones join, stop this " +
          "program and start it with: companion --lan",
  );
});
