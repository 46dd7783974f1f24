// Streams the microphone to the table's own computer, each block with the time it was heard.

import { upload } from "./api.js";
import { device, now } from "./clock.js";

// Every kind of processing smears the start of a shout, or mixes two channels into one.
const RAW = { echoCancellation: false, autoGainControl: false, noiseSuppression: false };
const MAX_BACKLOG_BLOCKS = 20;
// The block that reached the page soonest, of this many, tells when the audio clock began.
const TIMING_BLOCKS = 30;

const PROBLEMS = {
  NotAllowedError: "The microphone was refused. Allow it beside the address bar.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "Another program is using the microphone.",
};

export class Microphone {
  on = false;
  problem = "";
  #stream = null;
  #context = null;
  #opening = null;
  #backlog = [];
  #origins = [];
  #sending = false;

  constructor(channels) {
    this.channels = channels;
    navigator.mediaDevices?.addEventListener("devicechange", () => this.wanted && this.start());
    // A page that has not been touched may not run its audio.
    for (const touch of ["pointerup", "keydown"]) {
      addEventListener(touch, () => this.#context?.resume());
    }
  }

  get waitsForATouch() {
    return this.on && this.#context.state !== "running";
  }

  start() {
    this.wanted = true;
    if (!this.on) this.#opening ??= this.#open().finally(() => (this.#opening = null));
    return this.#opening;
  }

  stop() {
    this.wanted = false;
    this.#close("");
  }

  async #open() {
    try {
      const audio = { ...RAW, channelCount: { ideal: this.channels } };
      this.#stream = await navigator.mediaDevices.getUserMedia({ audio });
      const [track] = this.#stream.getAudioTracks();
      track.onended = () => this.#close("The microphone was unplugged.");
      const context = (this.#context = new AudioContext());
      await context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
      const capture = new AudioWorkletNode(context, "capture");
      const latency = track.getSettings().latency ?? 0;
      capture.port.onmessage = ({ data }) => this.#take(data, context.sampleRate, latency);
      context.createMediaStreamSource(this.#stream).connect(capture).connect(context.destination);
      this.on = true;
      this.problem = "";
    } catch (error) {
      this.#close(PROBLEMS[error.name] ?? "This browser cannot use the microphone here.");
    }
  }

  #close(problem) {
    this.#stream?.getTracks().forEach((track) => track.stop());
    this.#context?.close();
    this.#stream = this.#context = null;
    this.#backlog = [];
    this.#origins = [];
    this.on = false;
    this.problem = problem;
  }

  #take({ samples, channels, frame }, rate, latency) {
    const ends = (frame + samples.length / channels) / rate;
    this.#origins = [...this.#origins.slice(1 - TIMING_BLOCKS), now() - ends];
    const at = Math.min(...this.#origins) + frame / rate - latency;
    this.#backlog = [...this.#backlog.slice(1 - MAX_BACKLOG_BLOCKS), { samples, channels, at }];
    this.#send(rate);
  }

  /** One request at a time, with all that has gathered, so that sound arrives in order. */
  async #send(rate) {
    if (this.#sending) return;
    this.#sending = true;
    const { channels } = this.#backlog.at(-1);
    const blocks = this.#backlog.splice(0).filter((block) => block.channels === channels);
    const body = new Blob(blocks.map((block) => block.samples));
    // Sound that cannot be delivered is of no use later.
    await upload("/api/sound", { device, rate, channels, at: blocks[0].at }, body).catch(() => {});
    this.#sending = false;
  }
}
