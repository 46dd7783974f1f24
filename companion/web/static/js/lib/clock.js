// Lets the server measure this device's clock, by trips that it times at both ends.

import { isLockedOut, post } from "./api.js";
import { sleep } from "./dom.js";

const TRIP_TIMEOUT_MS = 2500;
const BURST_MS = 25;

export const device = crypto.getRandomValues(new Uint32Array(2)).join("-");
export const now = () => performance.now() / 1000;

/** When the finger or key went down, however long the page took to notice. */
export const timeOf = (event) => event.timeStamp / 1000;

/**
 * Makes trips until the device is locked out. The first `burst` go back to back, so that the clock
 * is good within seconds. None sets out while `isHeld()`.
 * @param {object} options
 * @param {number} options.everyMs
 * @param {number} options.burst
 * @param {(answer: any, sent: number) => void} [options.onAnswer]
 * @param {(error: any) => void} [options.onFailure]
 * @param {() => boolean} [options.isHeld]
 */
export async function keepInStep({ everyMs, burst, onAnswer, onFailure, isHeld }) {
  let last = {};
  for (let trips = 0; ; trips++) {
    while (isHeld?.()) await sleep(BURST_MS);
    const sent = now();
    try {
      const answer = await post("/api/clock", { device, sent, ...last }, TRIP_TIMEOUT_MS);
      last = { answered: answer.now, received: now() };
      onAnswer?.(answer, sent);
    } catch (error) {
      last = {};
      onFailure?.(error);
      if (isLockedOut(error)) return;
    }
    await sleep(trips < burst ? BURST_MS : everyMs);
  }
}
