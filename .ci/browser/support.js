// What the oldest browsers lack, by MDN's tables. The browsers are those that the docs name.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

export const mdn = createRequire(import.meta.url)("@mdn/browser-compat-data");

const DOCS = "docs/limits.md";
const MDN_NAMES = {
  Safari: ["safari", "safari_ios"],
  "Chrome and Edge": ["chrome", "chrome_android", "edge"],
  Firefox: ["firefox"],
};

function versionInDocs(name) {
  const row = readFileSync(DOCS, "utf8").match(
    new RegExp(`^\\| ${name}\\b.*?\\| ([\\d.]+) \\|`, "m"),
  );
  if (!row) throw new Error(`${DOCS} does not name the oldest ${name}`);
  return row[1];
}

/** Pairs of MDN's name for a browser, and its oldest version. */
export const OLDEST = Object.entries(MDN_NAMES).flatMap(([name, browsers]) =>
  browsers.map((browser) => [browser, versionInDocs(name)]),
);

const isBy = (since, version) =>
  /^≤?\d/.test(since) &&
  since.replace("≤", "").localeCompare(version, "en", { numeric: true }) <= 0;

const works = (support, version, prefixed) =>
  isBy(String(support.version_added), version) &&
  !isBy(String(support.version_removed), version) &&
  !support.flags &&
  !support.alternative_name &&
  (!support.prefix || prefixed);

/** The oldest browsers that lack one of MDN's features. `prefixed` counts a vendor's form too. */
export const lacking = (feature, prefixed = false) =>
  OLDEST.filter(([browser, version]) => {
    const supports = [feature?.__compat?.support[browser] ?? []].flat();
    return supports.length && !supports.some((support) => works(support, version, prefixed));
  }).map((oldest) => oldest.join(" "));
