// Runs on the audio thread: hands over the microphone's samples as interleaved 16-bit blocks.

const BLOCK_S = 0.1;

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    block = null;

    process([input]) {
      if (!input.length) return true;
      const channels = Math.min(input.length, 2);
      if (this.block?.channels !== channels) {
        const frames = Math.ceil((BLOCK_S * sampleRate) / input[0].length) * input[0].length;
        this.block = { channels, frame: currentFrame, samples: new Int16Array(frames * channels) };
        this.filled = 0;
      }
      const { samples } = this.block;
      for (let i = 0; i < input[0].length; i++) {
        for (let channel = 0; channel < channels; channel++) {
          samples[this.filled++] = Math.max(-1, Math.min(1, input[channel][i])) * 32767;
        }
      }
      if (this.filled >= samples.length) {
        this.port.postMessage(this.block, [samples.buffer]);
        this.block = null;
      }
      return true;
    }
  },
);
