// Lets the server measure this device's clock, by trips that it times at both ends.

import { post } from "./api.js";
import { sleep } from "./dom.js";

const TRIP_TIMEOUT_MS = 2500;
const RETRY_MS = 700;

export const device = crypto.getRandomValues(new Uint32Array(2)).join("-");
export const now = () => performance.now() / 1000;

/** When the finger or key went down, however long the page took to notice. */
export const timeOf = (event) => event.timeStamp / 1000;

/** The first `burst` trips go back to back, so that the clock is good within seconds. */
export async function keepInStep({ everyMs, burst, onAnswer = () => {}, onFailure = () => {} }) {
  let last = {};
  for (let trips = 0; ; trips++) {
    try {
      const answer = await post("/api/clock", { device, sent: now(), ...last }, TRIP_TIMEOUT_MS);
      last = { answered: answer.now, received: now() };
      onAnswer(answer);
      await sleep(trips < burst ? 25 : everyMs);
    } catch (error) {
      last = {};
      onFailure(error);
      await sleep(RETRY_MS);
    }
  }
}
