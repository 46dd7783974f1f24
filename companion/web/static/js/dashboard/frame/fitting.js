// Tells the style sheets how large each `.fitted` box is. Container units would, but iOS 15 has none.

const observer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (!target.isConnected) observer.unobserve(target);
    const { style } = /** @type {HTMLElement} */ (target);
    style.setProperty("--w", `${contentRect.width}px`);
    style.setProperty("--h", `${contentRect.height}px`);
  }
});

export function fit(box) {
  observer.observe(box);
  return box;
}

for (const box of document.querySelectorAll(".fitted")) fit(box);
