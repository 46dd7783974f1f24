// The QR codes by which phones and other screens join.

import { get, post, watching } from "../lib/api.js";
import { ask } from "../lib/ask.js";
import { byId, html, redraw, setText, sleep } from "../lib/dom.js";
import { named, sideOf } from "./pieces.js";
import { onState, state, toast } from "./store.js";

// Codes change with a restart, another window or the network, and a scan takes longer than this.
const REFRESH_MS = 500;

const dialog = byId("phones");
let invitations = null;
let address = "";
let isRefreshing = false;

export function openPhones() {
  invitations = null;
  if (state) draw();
  if (!dialog.open) dialog.showModal();
  keepFresh();
}

/** A code is shown only while the table answers for it. */
async function keepFresh() {
  if (isRefreshing) return;
  isRefreshing = true;
  while (dialog.open) {
    invitations = await get(`/api/phones?${new URLSearchParams({ address })}`).catch(() => null);
    await sleep(REFRESH_MS);
  }
  isRefreshing = false;
}

const tile = (title, invitation, status) =>
  html(
    "div",
    { class: "panel stack" },
    title,
    html("img", { src: invitation.qr, alt: "A QR code", "data-url": invitation.url }),
    html("p", {}, status),
  );

function seatStatus({ joined, microphone, muted }) {
  if (!joined) return "Scan for your buzzer";
  if (muted) return "✓ Buzzer. Its microphone is muted";
  return `✓ Buzzer${microphone ? " and microphone" : ""}`;
}

const isFilming = ({ camera }) => camera.name === "A phone" && camera.health === "live";

function howToWatch({ url }) {
  const { host, searchParams } = new URL(url);
  const code = searchParams.get("code").replace(/^.{5}/, "$& ");
  const whole = (text) => html("b", { style: "white-space: nowrap" }, text);
  return ["Scan to watch. Or open ", whole(host), " and type ", whole(code)];
}

const addressChoice = ({ addresses }) =>
  html(
    "label",
    { class: "row", style: "grid-column: 1 / -1; padding: 0" },
    "If a phone cannot connect, try another address:",
    html(
      "select",
      { onchange: (event) => (address = event.target.value) },
      addresses.map((each) =>
        html("option", { selected: each === invitations.address ? "" : null }, each),
      ),
    ),
  );

function draw() {
  const { players, phones, lan } = state;
  const statuses = phones.map(seatStatus);
  const filming = isFilming(state) ? "✓ Filming" : "Scan to film the table";
  const seatTile = (player, index) => {
    const invitation = invitations.seats.find((seat) => seat.player === player);
    const title = named("h3", player, sideOf(state, player));
    return invitation && tile(title, invitation, statuses[index]);
  };
  redraw(
    byId("invitations"),
    [invitations, players, statuses, filming],
    () =>
      invitations?.camera && [
        players.map(seatTile),
        tile(html("h3", {}, "Camera"), invitations.camera, filming),
        tile(html("h3", {}, "TV or tablet"), invitations.watch, howToWatch(invitations.watch)),
        invitations.addresses.length > 1 && addressChoice(invitations),
      ],
  );
  byId("new-codes").hidden = !lan;
  setText(
    byId("phones-note"),
    lan
      ? "Join this computer's Wi-Fi first. For a camera or microphone, the phone warns that the connection is " +
          "not private: that is this computer's own certificate. Choose Advanced or Show Details, and go on."
      : "A phone can be a player's buzzer and microphone, or the camera, and a TV can follow the game. " +
          "To let them join, stop this program and start it with: companion --lan",
  );
}

byId("open-phones").onclick = openPhones;
byId("new-codes").onclick = async () => {
  if (!(await ask("Lock out every phone? Everyone would scan again.", "Lock them out"))) return;
  invitations = null;
  post("/api/phones/new-codes").catch(toast);
};

onState((state, before) => {
  byId("open-phones").hidden = Boolean(state.demo) || watching;
  if (!dialog.open) return;
  if (before && isFilming(state) && !isFilming(before)) dialog.close();
  draw();
});
