// A note that a page leaves for its own next load.

/**
 * Returns what `note()` gave as this tab last left the page, or "". The note is written only on
 * leaving, and taken on arriving, so that a copy of an open tab never finds one.
 * @param {string} name
 * @param {() => string} note
 */
export function acrossReload(name, note) {
  const key = `${location.pathname} ${name}`;
  const left = sessionStorage.getItem(key) ?? "";
  sessionStorage.removeItem(key);
  addEventListener("pagehide", () => sessionStorage.setItem(key, note()));
  addEventListener("pageshow", () => sessionStorage.removeItem(key));
  return left;
}
