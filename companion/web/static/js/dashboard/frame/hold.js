// Keeps the evening from moving on by itself while somebody is reading a dialog or saving a file.

import { post, watching } from "../../lib/api.js";
import { frontDialog, state } from "../store.js";

// The referee lets go after 5 s of silence, in case this window has been closed.
const RENEW_MS = 1500;

let jobs = 0;
let isHeld = false;
let sending = Promise.resolve();

function tell(again = false) {
  const held = jobs > 0 || Boolean(frontDialog());
  if (watching || !state || (held === isHeld && !(held && again))) return;
  isHeld = held;
  sending = sending.then(() => post("/api/hold", { held })).catch(() => {});
}

export async function holdDuring(job) {
  jobs++;
  tell();
  try {
    return await job();
  } finally {
    jobs--;
    tell();
  }
}

new MutationObserver(() => tell()).observe(document.body, {
  subtree: true,
  attributeFilter: ["open"],
});
setInterval(() => tell(true), RENEW_MS);
