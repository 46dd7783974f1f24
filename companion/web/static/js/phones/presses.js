// Getting a press to the table, through a network that may drop out for a moment.

import { post, Refusal } from "../lib/api.js";
import { device, now } from "../lib/clock.js";
import { sleep } from "../lib/dom.js";

// A request caught in a cut can hang for seconds after it ends, so copies do not wait for it.
const RESEND_MS = 150;
const COPY_TIMEOUT_MS = 2500;
// A press that is older than this no longer says what its player meant.
const GIVE_UP_S = 5;

/**
 * Sends copies of a press, all with its own time, until one is answered. The table counts one.
 * Resolves to the answer, or to null if none came. Throws the table's refusal.
 * @param {number} at
 */
export async function deliver(at) {
  const copies = [];
  const unanswered = new Promise(() => {});
  while (now() - at < GIVE_UP_S) {
    const copy = post("/api/buzz", { device, at }, COPY_TIMEOUT_MS);
    copies.push(copy.catch((error) => (isFinal(error) ? Promise.reject(error) : unanswered)));
    const answer = await Promise.race([...copies, sleep(RESEND_MS)]);
    if (answer) return answer;
  }
  return null;
}

const isFinal = (error) => error instanceof Refusal && error.status !== 429;
