// What report.py asks of a page.

const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).filter((element) => element.checkVisibility()).map((element) => element.textContent);

// The middle of the first character of the nth `text` in the nth match of the selector, once it is in view.
function locate(selector, text, nth) {
  const found = all(selector).filter((element) => element.textContent.includes(text));
  const element = found[found.length > 1 ? nth : 0];
  let offset = element.textContent.split(text, found.length > 1 ? 1 : nth + 1).join(text).length;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && offset >= walker.currentNode.length) offset -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, offset);
  range.setEnd(walker.currentNode, offset + 1);
  if (!isInView(walker.currentNode.parentElement, range)) walker.currentNode.parentElement.scrollIntoView({ block: "center" });
  return middle(range);
}

function middle(thing) {
  const box = thing.getClientRects()[0];
  return [box.x + Math.min(box.width / 2, 30), box.y + Math.min(box.height / 2, 8)].map(Math.floor);
}

const isInView = (element, part = element) => element.contains(document.elementFromPoint(...middle(part)));

const overflows = (selector, size) => all(selector).some((box) => box[`scroll${size}`] > box[`client${size}`]);

// Each node that lights no line of code in some listing, with that listing.
function unlitNodes() {
  return all(".node").flatMap((node) => {
    node.dispatchEvent(new PointerEvent("pointermove", { bubbles: true }));
    const unlit = all("section:has(.listing)").filter((pane) => !pane.querySelector(".code.lit"));
    return unlit.map((pane) => `${node.textContent} in ${pane.id}`);
  });
}

function luminance(colour) {
  const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => linear(part / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

// By WCAG's formula, of each colour of text on each background that any text has, which it may get when it is lit.
function leastContrast() {
  const styles = all("h1 *, #side *, main *").map((element) => getComputedStyle(element));
  const shades = (property) => [...new Set(styles.map((style) => style[property]))].filter((colour) => !colour.startsWith("rgba")).map(luminance);
  const backgrounds = shades("backgroundColor");
  const ratios = shades("color").flatMap((a) => backgrounds.map((b) => (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05)));
  return { ratio: Math.min(...ratios), backgrounds: backgrounds.length };
}

function copied(selector) {
  getSelection().selectAllChildren(all(selector)[0]);
  return String(getSelection());
}
