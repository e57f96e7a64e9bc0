// Draws the report from the JSON beside it. Text enters the page only as text nodes.
// A span is [first, last]: characters of the source, from 1.
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
const spans = new Map(); // of the elements that stand for a subexpression
const letters = [];
let pinned = null;

const contains = (outer, inner) => outer[0] <= inner[0] && inner[1] <= outer[1];
const isSame = (a, b) => Boolean(a && b) && contains(a, b) && contains(b, a);

function add(parent, tag, className = "", text = "", span = null) {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = className;
  element.append(text);
  if (span) {
    element.dataset.span = span.join("-");
    spans.set(element, span);
  }
  return element;
}

// Each character stands for the smallest subexpression around it.
function drawSource() {
  const known = [...new Map([...spans.values()].map((span) => [String(span), span])).values()];
  known.sort((a, b) => a[1] - a[0] - (b[1] - b[0]));
  const source = document.getElementById("source");
  Array.from(report.source).forEach((letter, index) => {
    const span = known.find((candidate) => contains(candidate, [index + 1, index + 1]));
    letters.push(add(source, "span", "", letter, span));
  });
}

function drawNode(list, node, earlier) {
  const item = add(list, "li");
  const maker = !node.operands && earlier.findLast((stage) => stage.loop && isSame(stage.span, node.span));
  const box = add(item, "div", "node", node.label, node.span);
  box.classList.toggle("call", Boolean(node.operands));
  box.classList.toggle("made", Boolean(maker));
  add(box, "small", "", node.summary);
  if (maker) add(box, "small", "", `the array from loop ${maker.loop}`);
  if (!node.operands?.length) return;
  const operands = add(item, "ul");
  for (const operand of node.operands) drawNode(operands, operand, earlier);
}

function drawStage(stage, index) {
  const figure = add(document.getElementById("stages"), "figure", stage.loop ? "" : "unfused");
  add(figure, "figcaption", "", stage.title, stage.span);
  if (stage.tree) drawNode(add(figure, "ul"), stage.tree, report.stages.slice(0, index));
}

const TOKEN =
  /(?<temporary>[%@][\w.]+)|\b(?<keyword>function|end|for|in|if|else|while|return|define|declare|vectorize|unroll|tile|parallel)\b|(?<number>\b\d[\w.]*)|[\p{L}_][\p{L}\w]*|[^]/gu;

function drawCode(row, text) {
  for (const token of text.matchAll(TOKEN)) {
    const kind = Object.keys(token.groups).find((name) => token.groups[name]);
    if (kind) add(row, "span", kind, token[0]);
    else row.append(token[0]);
  }
  row.normalize();
}

function addFold(row, body) {
  const button = add(row, "button", "fold");
  button.ariaLabel = "Fold the loop";
  button.ariaExpanded = "true";
  button.addEventListener("click", (event) => {
    event.stopPropagation();
    body.hidden = !body.hidden;
    button.ariaExpanded = String(!body.hidden);
  });
}

// A loop's body, up to the `end` at its own indentation, goes in an element that can be hidden.
function drawLines(parent, pane) {
  const open = [{ body: parent }];
  for (const line of pane.lines) {
    const row = add(open.at(-1).body, "div", `line ${line.kind}`, "", line.span);
    if (line.kind === "code") drawCode(row, line.text);
    else row.append(line.kind === "heading" ? `${pane.mark} ${line.text}` : line.text);
    if (line.comment) add(row, "span", "comment", `${pane.mark} ${line.comment}`);
    const head = pane.folds && line.kind === "code" && /^( *)(for|while) /.exec(line.text);
    if (head) {
      open.push({ body: add(open.at(-1).body, "div", "body"), end: `${head[1]}end` });
      addFold(row, open.at(-1).body);
    } else if (line.text === open.at(-1).end) {
      open.pop();
    }
  }
}

function drawPane(pane) {
  const section = add(document.getElementById("panes"), "section");
  section.id = pane.id;
  add(add(section, "h2", "", pane.title), "small", "", pane.command);
  drawLines(add(add(section, "div", "listing"), "div", "lines"), pane);
}

function light(chosen) {
  for (const [element, span] of spans) {
    element.classList.toggle("lit", isSame(chosen, span));
    element.classList.toggle("within", Boolean(chosen) && contains(chosen, span));
  }
  letters.forEach((letter, index) =>
    letter.classList.toggle("lit", Boolean(chosen) && contains(chosen, [index + 1, index + 1])),
  );
}

function scrollToLit(clicked) {
  for (const listing of document.querySelectorAll(".listing")) {
    const line = listing.querySelector(".code.lit") ?? listing.querySelector(".within");
    if (line?.offsetParent && !listing.contains(clicked))
      listing.scrollTop = line.offsetTop - listing.clientHeight / 3;
  }
}

const spanAt = (event) => spans.get(event.target.closest("[data-span]")) ?? null;

function pin(span, clicked) {
  pinned = isSame(span, pinned) ? null : span;
  light(pinned);
  scrollToLit(clicked);
}

document.title = `${report.source} · dotlens`;
report.stages.forEach(drawStage);
report.panes.forEach(drawPane);
drawSource();
document.addEventListener("pointerover", (event) => light(pinned ?? spanAt(event)));
document.addEventListener("click", (event) => pin(spanAt(event), event.target));
