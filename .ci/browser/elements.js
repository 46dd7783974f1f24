// Prints the type of each element that the templates give an id, for `byId`. A mistyped id, or a
// dialog's method on a button, then fails the type check.

import { readFileSync } from "node:fs";
import { filesEndingIn } from "./files.js";

const DIALOG_MACRO = /\bdialog\(\s*"([\w-]+)"/g;
const TAG_WITH_ID = /<(\w+)(?:\s[^<>]*?)?\sid="([\w-]+)"/g;

const types = new Map();
const add = (id, type) => types.set(id, [...(types.get(id) ?? []), type]);

for (const file of filesEndingIn(".html")) {
  const template = readFileSync(file, "utf8");
  for (const [, tag, id] of template.matchAll(TAG_WITH_ID)) add(id, `Tags["${tag}"]`);
  for (const [, id] of template.matchAll(DIALOG_MACRO)) {
    add(id, "HTMLDialogElement");
    add(`${id}-title`, "HTMLHeadingElement");
  }
}

console.log(`interface ElementsById {
${[...types].map(([id, each]) => `  "${id}": ${each.join(" | ")};`).join("\n")}
}`);
