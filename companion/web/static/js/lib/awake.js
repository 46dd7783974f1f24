// Keeps the screen on. Browsers let go of the lock whenever the page is hidden.

export function keepAwake() {
  // Optional: an old iPhone has no wake lock.
  if (!navigator.wakeLock) return addEventListener("pointerup", playBlankVideo, { once: true });
  let lock = null;
  const hold = async () => {
    if (document.hidden || (lock && !lock.released)) return;
    lock = await navigator.wakeLock.request("screen").catch(() => null);
  };
  document.addEventListener("visibilitychange", hold);
  addEventListener("pointerup", hold);
  hold();
}

/** Plain HTTP has no wake lock, but a phone stays on while a video fills its screen. */
function playBlankVideo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  const pen = canvas.getContext("2d");
  video.srcObject = canvas.captureStream();
  video.style.cssText =
    "position: fixed; inset: 0; width: 100%; height: 100%; z-index: -1; opacity: 0.01";
  document.body.append(video);
  setInterval(() => {
    pen.fillRect(0, 0, 16, 16);
    video.play().catch(() => {});
  }, 1000);
}
