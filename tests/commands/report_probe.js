// Runs at the end of a report, and leaves what it saw in an attribute for report.py.
{
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const byPart = (read) => Object.fromEntries(all("#source, section").map((part) => [part.id, read(part)]));
  const litText = (part) => all(".lit", part).map((element) => element.textContent).join("");
  const send = (element, type) => element.dispatchEvent(new PointerEvent(type, { bubbles: true }));
  const source = document.getElementById("source");
  const letter = source.children[Array.from(source.textContent.split(pointedAt)[0]).length];
  const seen = { text: byPart((part) => part.textContent) };

  send(letter, "pointerover");
  seen.lit = byPart(litText);
  send(document.body, "pointerover");
  seen.afterLeaving = litText(document);
  send(letter, "click");
  send(document.body, "pointerover");
  seen.whilePinned = litText(source);

  for (const state of ["folded", "unfolded"]) {
    all("#loop .fold").at(-1).click();
    seen[state] = document.getElementById("loop").innerText;
  }

  seen.images = document.images.length;
  seen.requests = performance.getEntriesByType("resource").length;
  seen.isDark = Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128;
  seen.overflows = document.documentElement.scrollWidth > window.innerWidth;
  document.body.dataset.seen = JSON.stringify(seen);
}
