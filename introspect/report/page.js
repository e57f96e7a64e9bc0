// Lights, pins and moves about the page. page.h says what `data-span` and `data-under` hold.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const one = (selector, root = document) => root.querySelector(selector);
const isShown = (element) => element.checkVisibility();
const main = one("main");

// Lighting. What is pointed at and what is pinned are two layers. Each has a class for the elements
// that stand for its span, and one for all that lie within it.

const parse = ({ span, under }) => (span ?? under).split(" ").map((text) => text.split(":").map(Number));
const spans = new Map(all("[data-span], [data-under]").map((element) => [element, parse(element.dataset)]));
const contains = (outer, inner) => outer[0] === inner[0] && outer[1] <= inner[1] && inner[2] <= outer[2];
const isSame = (a, b) => String(a) === String(b);
const spanOf = (element) => spans.get(element?.closest("[data-span]"))?.[0] ?? null;
const pointed = { span: null, exact: "lit", within: "near" };
const pinned = { span: null, exact: "pinned", within: "held" };

function paint({ span, exact, within }) {
  for (const element of all(`.${within}`)) element.classList.remove(exact, within);
  for (const [element, own] of span ? spans : []) {
    if (!own.some((mine) => contains(span, mine))) continue;
    element.classList.add(within);
    element.classList.toggle(exact, "span" in element.dataset && own.some((mine) => isSame(span, mine)));
  }
  // The head of a folded loop stands for its body.
  for (const body of all(`.body[hidden]:has(.${within})`)) body.previousSibling.classList.add(exact, within);
}

function point(element) {
  if (isSame(spanOf(element), pointed.span)) return;
  pointed.span = spanOf(element);
  paint(pointed);
}

function fold(body, isFolded) {
  body.hidden = isFolded;
  one(".fold", body.previousSibling).ariaExpanded = String(!isFolded);
  [pointed, pinned].forEach(paint);
}

// Pinning, and the ways to what is pinned.

let visited = null; // in the panes
const firstPinned = (root) => one(".code.pinned", root) ?? one(".pinned", root) ?? one(".held[data-span]", root);

// Unlike `scrollIntoView`, this leaves a page around ours where it is.
function reveal(element, box) {
  const inner = element.getBoundingClientRect();
  const outer = box.getBoundingClientRect();
  const spare = Math.max(outer.height - inner.height, 0);
  const depth = inner.top - outer.top;
  if (depth < 32 || depth > spare * 0.7) box.scrollTop += depth - spare / 3;
}

function visit(element) {
  for (const box of [element.closest(".content"), main]) if (box) reveal(element, box);
  element.focus({ preventScroll: true });
}

function pin(span, origin = null) {
  pinned.span = span;
  visited = main.contains(origin) ? origin : null;
  paint(pinned);
  for (const body of all(".body[hidden]:has(.held)")) fold(body, false);
  for (const file of all(".file:has(.held)")) file.open = true;
  for (const box of all("#side, .content, .check main"))
    if (firstPinned(box) && !box.contains(origin)) reveal(firstPinned(box), box);
  const lines = all(".excerpt .line:has(> .held)").map((line) => all(".held", line).map((piece) => piece.textContent));
  one("#pin code").textContent = lines.map((pieces) => pieces.join("")).join(" ");
  one("#pin").hidden = !span;
  one("#hint").hidden = Boolean(span);
  for (const [pane, button] of panes) button.dataset.count = all(".held[data-span]", pane).length;
}

const togglePin = (element) => pin(isSame(spanOf(element), pinned.span) ? null : spanOf(element), element);

// Goes to the next or the previous run of pinned lines, and round at the end.
function step(isForward) {
  const starts = all(".held[data-span]:not(.line.held + .line, .held li li > .node)", main).filter(isShown);
  const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  if (!isForward) starts.reverse();
  if (starts.length) visit(starts.find((start) => visited?.compareDocumentPosition(start) & side) ?? starts[0]);
}

const panes = all("section").map((pane) => {
  const button = one("nav").appendChild(document.createElement("button"));
  button.textContent = one("h2 span", pane).textContent;
  button.dataset.count = 0;
  button.addEventListener("click", () => {
    main.scrollTop += pane.getBoundingClientRect().top - main.getBoundingClientRect().top - 12;
    const first = firstPinned(pane) ?? one('[tabindex="0"]', pane);
    if (first) visit(first);
  });
  return [pane, button];
});

// The keyboard. Tab stops once in each group, and the arrows move among its items.

function itemsIn(group) {
  // A subexpression of the source is in several pieces, of which the first takes the focus.
  const seen = new Set();
  const isFirst = ({ textContent, dataset }) => textContent.trim() && !seen.has(dataset.span) && seen.add(dataset.span);
  return all("[data-span], .fold", group).filter((item) => !item.matches(".excerpt .line > *") || isFirst(item));
}

function makeStop(items, stop) {
  for (const item of items) item.tabIndex = item === stop ? 0 : -1;
}

const groups = new Map(all(".group").map((group) => [group, itemsIn(group)]));
for (const items of groups.values()) makeStop(items, items[0]);
const itemsBeside = (element) => groups.get(element.closest(".group")) ?? [];

function itemFor(key, from) {
  const items = itemsBeside(from).filter(isShown);
  if (!items.includes(from)) return null;
  const before = items.slice(0, items.indexOf(from)).reverse();
  const after = items.slice(items.indexOf(from) + 1);
  const onOtherLine = (list) => list.find((item) => item.closest(".excerpt .line") !== from.parentElement) ?? list[0];
  const moves = { ArrowUp: onOtherLine(before), ArrowDown: onOtherLine(after), Home: items[0], End: items.at(-1) };
  // In a listing, these scroll.
  if (!from.closest(".listing")) Object.assign(moves, { ArrowLeft: before[0], ArrowRight: after[0] });
  return moves[key];
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const item = itemFor(key, target);
  if (item) item.focus();
  else if (key === "Escape") pin(null, target);
  else if ((key === "n" || key === "p") && panes.length) step(key === "n");
  else if ((key === "Enter" || key === " ") && target.dataset.span) togglePin(target);
  else return;
  event.preventDefault();
});

document.addEventListener("focusin", ({ target }) => {
  if (itemsBeside(target).includes(target)) makeStop(itemsBeside(target), target);
  if (main.contains(target)) visited = target;
  if (target.matches(":focus-visible")) point(target);
});

// The pointer. Selecting text, by dragging or by a double click, leaves the pin as it was.

let pinnedBeforeClick = null;
document.addEventListener("click", ({ target, detail }) => {
  if (detail === 1) pinnedBeforeClick = pinned.span;
  if (target.matches(".fold")) fold(target.parentElement.nextSibling, target.ariaExpanded === "true");
  else if (spanOf(target) && detail === 2) pin(pinnedBeforeClick, target);
  else if (spanOf(target) && getSelection().isCollapsed) togglePin(target);
});
document.addEventListener("pointermove", ({ target }) => point(target));
document.documentElement.addEventListener("pointerleave", () => point(null));
one("#previous").addEventListener("click", () => step(false));
one("#next").addEventListener("click", () => step(true));
one("#unpin").addEventListener("click", () => pin(null));
one("#controls").hidden = false;

// A tree that is too wide for its pane becomes an outline.
function fitTrees() {
  const trees = all("figure");
  for (const tree of trees) tree.classList.remove("outline");
  for (const wide of trees.filter((tree) => tree.scrollWidth > tree.clientWidth)) wide.classList.add("outline");
}
fitTrees();
addEventListener("resize", fitTrees);
