/** These functions are sent to the browser and run in the page, so they can use nothing around them. */
import type { Box } from "../../model/index.ts";

/** Whether the page shows enough for a list. */
export function hasContent(): boolean {
  return (document.querySelector("main") ?? document.body).querySelectorAll("a[href]").length >= 3;
}

/** Resolves once the page has not changed for `quiet` milliseconds, or after `longest`. */
export function settle({ quiet, longest }: { quiet: number; longest: number }): Promise<void> {
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, quiet);
    new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(resolve, quiet);
    }).observe(document, { childList: true, subtree: true });
    setTimeout(resolve, longest);
  });
}

/** The page's HTML, and each element's box. `withFrames` puts the content of same-origin frames after them, without boxes. */
export function snapshot(withFrames: boolean): { html: string; boxes?: (Box | null)[] } {
  // A parser would make elements of what these hold, and the boxes would no longer line up with its tree.
  // They are left out of a copy, since the page may need its templates for a further load.
  const LEFT_OUT = "noscript, template";
  const inert = document.implementation.createHTMLDocument();
  let hasFrames = false;
  const copyOf = (root: Element) => {
    const copy = inert.importNode(root, true);
    const frames = withFrames ? root.querySelectorAll<HTMLIFrameElement>("iframe, frame") : [];
    for (const [at, frame] of Array.from(copy.querySelectorAll("iframe, frame")).entries()) {
      const body = frames[at]?.contentDocument?.body;
      if (!body?.textContent.trim()) continue;
      hasFrames = true;
      const holder = inert.createElement("div");
      holder.append(...copyOf(body).childNodes);
      frame.after(holder);
    }
    for (const set of withFrames ? copy.querySelectorAll("frameset") : []) set.replaceWith(...set.childNodes);
    return copy;
  };
  const copy = copyOf(document.documentElement);
  for (const element of copy.querySelectorAll(LEFT_OUT)) element.remove();
  if (hasFrames) return { html: `<!doctype html>${copy.outerHTML}` };
  const elements = Array.from(document.querySelectorAll("*")).filter((element) => !element.closest(LEFT_OUT));
  const boxes = elements.map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const isShown =
      element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === "contents";
    return isShown ? { x: x + scrollX, y: y + scrollY, width, height } : null;
  });
  return { html: `<!doctype html>${copy.outerHTML}`, boxes };
}

/** Draws a numbered frame of its own colour around the members of each structure. */
export function drawFrames(structures: Box[][]): void {
  for (const [rank, boxes] of [...structures.entries()].reverse()) {
    const colour = `hsl(${(rank * 137 + 345) % 360} 85% 42%)`;
    for (const { x, y, width, height } of boxes) {
      const frame = document.documentElement.appendChild(document.createElement("div"));
      frame.style.cssText = `all:initial;position:absolute;z-index:2147483647;box-sizing:border-box;left:${x}px;top:${y}px;width:${width}px;height:${height}px;border:${rank === 0 ? 3 : 1}px solid ${colour}`;
      const label = frame.appendChild(document.createElement("span"));
      label.style.cssText = `all:initial;position:absolute;right:0;top:0;padding:0 4px;font:bold 11px sans-serif;color:#fff;background:${colour}`;
      label.textContent = String(rank + 1);
    }
  }
}
