// Fails if a script, style or template uses what one of the oldest browsers lacks.
//
// A use is let pass if it is made with `?.`, if it follows a fallback for the same CSS property, or
// if a comment that begins "Optional:" stands above it with no blank line between.

import { readFileSync } from "node:fs";
import * as css from "css-tree";
import { transformSync } from "esbuild";
import ts from "typescript";
import { filesEndingIn } from "./files.js";
import { lacking, mdn, OLDEST } from "./support.js";

const { builtins } = mdn.javascript;
// A device with no mouse or no keyboard on screen ignores these, and loses nothing.
const HINTS = ["autocapitalize", "autofocus", "cursor", "enterkeyhint", "inputmode", "playsinline"];
const UNITS = [
  [/^cq/, "container_query_length_units"],
  [/^dv/, "viewport_percentage_units_dynamic"],
  [/^lv/, "viewport_percentage_units_large"],
  [/^sv/, "viewport_percentage_units_small"],
];

function fail(where, why) {
  console.error(`${where}: ${why}`);
  process.exitCode = 1;
}

function report(file, line, what, browsers) {
  if (!browsers.length) return;
  const above = readFileSync(file, "utf8").split("\n").slice(0, line);
  const paragraph = above.slice(above.lastIndexOf("") + 1);
  if (paragraph.some((text) => text.includes(" Optional: "))) return;
  fail(`${file}:${line}`, `${what} is missing from ${browsers.join(", ")}`);
}

/** Syntax is too new if esbuild would have to rewrite it. */
function checkSyntax(file) {
  const source = readFileSync(file, "utf8");
  const engines = OLDEST.filter(([name]) => !name.includes("_")).map((oldest) => oldest.join(""));
  const [asWritten, asNeeded] = ["esnext", engines].map((target) =>
    transformSync(source, { target, format: "esm" }).code.split("\n"),
  );
  const changed = asWritten.find((line) => !asNeeded.includes(line));
  if (changed) fail(file, `this syntax is too new: ${changed.trim()}`);
}

/** MDN's entry for what a name refers to, if that is the language's or the browser's. */
function featureOf(node, checker, program) {
  const name = node.text;
  const declaration = checker.getSymbolAtLocation(node)?.declarations?.[0];
  if (!declaration) {
    const isMethod = ts.isCallExpression(node.parent.parent) && node.parent.name === node;
    const owners = [
      builtins.Array,
      builtins.String,
      builtins.Set,
      mdn.api.Element,
      mdn.api.HTMLElement,
    ];
    return isMethod && owners.find((owner) => Object.hasOwn(owner, name))?.[name];
  }
  if (!program.isSourceFileDefaultLibrary(declaration.getSourceFile())) return null;
  if (!ts.isPropertyAccessExpression(node.parent) || node.parent.name !== node) {
    return builtins[name] ?? mdn.api[name] ?? mdn.api.Window[name];
  }
  const receiver = checker.getTypeAtLocation(node.parent.expression);
  const owners = [
    declaration.parent.name?.text,
    node.parent.expression.getText(),
    ...ancestry(receiver),
  ];
  const members = [name, `${name}_static`, name.replace(/^on(.*)/, "$1_event")];
  return owners
    .map((owner) => builtins[owner] ?? mdn.api[owner])
    .flatMap((owner) => members.map((member) => owner?.[member]))
    .find((feature) => feature?.__compat);
}

const ancestry = (type) => [type.symbol?.name, ...(type.getBaseTypes() ?? []).flatMap(ancestry)];

function checkScripts() {
  const config = ts.getParsedCommandLineOfConfigFile(".ci/browser/tsconfig.json", {}, ts.sys);
  const program = ts.createProgram(config.fileNames, config.options);
  const checker = program.getTypeChecker();
  for (const file of filesEndingIn(".js")) {
    checkSyntax(file);
    const source = program.getSourceFile(file);
    const visit = (node) => {
      const use = node.parent?.name === node ? node.parent : node;
      const isOptional = use.parent?.questionDotToken && use.parent.expression === use;
      if (ts.isIdentifier(node) && !isOptional) {
        const { line } = source.getLineAndCharacterOfPosition(node.getStart());
        report(file, line + 1, node.text, lacking(featureOf(node, checker, program)));
      }
      ts.forEachChild(node, visit);
    };
    visit(source);
  }
}

/** MDN's entry for one node of a style sheet, within the declaration of `property` if any. */
function styleFeatureOf(node, property) {
  const { properties, selectors, types, "at-rules": atRules } = mdn.css;
  const { color, gradient, length, "transform-function": transforms } = types;
  const values = properties[property] ?? {};
  switch (node.type) {
    case "Atrule":
      return atRules[node.name];
    case "FeatureRange":
      return atRules.media.range_syntax;
    case "NestingSelector":
      return selectors.nesting;
    case "PseudoClassSelector":
    case "PseudoElementSelector":
      return selectors[node.name];
    case "Declaration":
      return properties[node.property];
    case "Identifier":
      return values[node.name];
    case "Operator":
      return node.value.trim() === "/" && values.alt_text;
    case "Function":
      return [types, color, gradient, transforms].find((kind) => kind[node.name])?.[node.name];
    case "Dimension":
      return length[UNITS.find(([kind]) => kind.test(node.unit))?.[1] ?? node.unit];
  }
}

function checkStyles(file) {
  const sheet = css.parse(readFileSync(file, "utf8"), {
    positions: true,
    parseCustomProperty: true,
    onParseError: (error) => fail(`${file}:${error.line}`, error.message),
  });
  css.walk(sheet, function (node) {
    const declaration = node.type === "Declaration" ? node : this.declaration;
    const property = declaration?.property;
    const siblings = this.block?.children.toArray() ?? [];
    const earlier = siblings.slice(0, siblings.indexOf(declaration)).map((each) => each.property);
    if (property && [...HINTS, ...earlier].includes(property)) return;
    if (node.type === "Rule" && this.rule && this.rule !== node) {
      report(file, node.loc.start.line, "nesting", lacking(mdn.css.selectors.nesting));
    }
    const browsers = lacking(
      styleFeatureOf(node, property),
      earlier.includes(`-webkit-${property}`),
    );
    report(
      file,
      node.loc?.start.line,
      browsers.length && css.generate(node).slice(0, 40),
      browsers,
    );
  });
}

function checkTemplate(file) {
  const template = readFileSync(file, "utf8");
  for (const { 1: tag, 2: attributes, index } of template.matchAll(/<(\w+)([^<>]*)>/g)) {
    const element = mdn.html.elements[tag];
    const line = template.slice(0, index).split("\n").length;
    report(file, line, `<${tag}>`, lacking(element));
    for (const name of attributes.replace(/"[^"]*"|\{.*?\}/gs, "").match(/[\w-]+/g) ?? []) {
      if (HINTS.includes(name)) continue;
      report(file, line, name, lacking(element?.[name] ?? mdn.html.global_attributes[name]));
    }
  }
}

checkScripts();
filesEndingIn(".css").forEach(checkStyles);
filesEndingIn(".html").forEach(checkTemplate);
if (!process.exitCode)
  console.log(`Nothing is too new for ${OLDEST.map((b) => b.join(" ")).join(", ")}.`);
