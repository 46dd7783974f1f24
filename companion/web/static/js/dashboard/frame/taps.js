// A double tap is one tap. Its second half would land on whatever the first had put under the finger.

// The longest gap that Windows and macOS take for a double click, unless told otherwise.
const DOUBLE_TAP_MS = 500;
// Tapping these again at once is meant.
const QUICK = ".caller, .seat, #pile-cards button";

const page = document.documentElement.classList;
let timer;

export const isSettling = () => page.contains("settling");

export function settle() {
  page.add("settling");
  clearTimeout(timer);
  timer = setTimeout(() => page.remove("settling"), DOUBLE_TAP_MS);
}

addEventListener(
  "click",
  ({ target, detail }) => {
    const control = /** @type {HTMLElement} */ (
      /** @type {Element} */ (target).closest("button, summary")
    );
    if (!control) return;
    // What a pointer pressed keeps no focus, or Enter and Space would press it again.
    if (detail > 0 && !control.matches(".seat")) control.blur();
    if (control.matches("button") && !control.matches(QUICK)) settle();
  },
  { capture: true },
);
