/** Pointing at a part of the frame's page, by mouse, finger or keyboard. */
import { PLACE_ATTRIBUTE } from "../../model/inspection.ts";
import { isText, MATCH, offsetOf, placeOf } from "./frame-marks.ts";
import { closeMenu, STEPS } from "./menu.ts";
import { onOneLine, type PickEvents, wordsSelected } from "./pick.ts";

export const POINTED = `${PLACE_ATTRIBUTE}-pointed`;

const PLACED = `body [${PLACE_ATTRIBUTE}]`;

/** A text or a picture. */
type Part = Text | Element;

export function listenTo(frame: HTMLIFrameElement, page: Document, events: PickEvents): void {
  let pointed: Element | undefined;
  let current: Part | undefined;
  const pointAt = (element?: Element) => {
    if (element === pointed) return;
    pointed?.removeAttribute(POINTED);
    pointed = element;
    element?.setAttribute(POINTED, "");
  };
  const inWindow = (x: number, y: number) => {
    const { left, top } = frame.getBoundingClientRect();
    return { x: left + x, y: top + y };
  };
  const pick = (part: Part, x: number, y: number, within = 0) => {
    const element = elementOf(part);
    const place = element && placeOf(element);
    if (!element || !place) return;
    current = part;
    const words = onOneLine(part.textContent);
    const at = isText(part) ? offsetOf(part, within) : undefined;
    events.onPick({ at: at ?? place.start, element: place.number, words, point: inWindow(x, y) });
  };
  const elementAt = ({ clientX, clientY }: MouseEvent) =>
    page
      .elementsFromPoint(clientX, clientY)
      .find((each) => !isCover(each))
      ?.closest(PLACED) ?? undefined;

  page.addEventListener("mousemove", (event) => pointAt(elementAt(event)));
  page.addEventListener("mouseout", () => byMenu() || pointAt());
  page.addEventListener("pointerdown", ({ shiftKey }) => {
    closeMenu();
    // A press on a link leaves the last selection, which would be asked about again.
    if (!shiftKey) page.getSelection()?.removeAllRanges();
  });
  page.addEventListener("wheel", closeMenu, { passive: true });
  for (const type of ["auxclick", "dragstart"]) page.addEventListener(type, (event) => event.preventDefault());
  page.addEventListener("click", (event) => {
    event.preventDefault();
    const { clientX: x, clientY: y } = event;
    const selected = wordsSelected(page.getSelection());
    if (selected) return events.onSelect(selected, inWindow(x, y));
    const element = elementAt(event);
    // One cell of a mail may hold several stories, with nothing but line breaks between them.
    const { offsetNode, offset } = page.caretPositionFromPoint?.(x, y) ?? {};
    if (offsetNode && isText(offsetNode) && offsetNode.parentElement === element && offsetNode.data.trim())
      pick(offsetNode, x, y, offset);
    else if (element) pick(element, x, y);
  });
  page.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (step) {
      current = partAfter(current, step, /Left|Right/.test(event.key), page);
      pointAt(current && elementOf(current));
      pointed?.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if (current && (event.key === "Enter" || event.key === " ") && !event.ctrlKey && !event.metaKey) {
      const { left, bottom } = boxOf(current);
      pick(current, left, bottom - 10);
    } else if (document.dispatchEvent(new KeyboardEvent("keydown", event))) return;
    event.preventDefault();
  });
}

/** While the menu is open, what it is about stays outlined. */
const byMenu = () => document.querySelector("#menu:not([hidden])");

const elementOf = (part: Part) => (isText(part) ? part.parentElement : part)?.closest(PLACED) ?? undefined;

function boxOf(part: Part): DOMRect {
  const range = part.ownerDocument.createRange();
  range.selectNode(part);
  return range.getBoundingClientRect();
}

/** The next part that is shown, or the first of the next match. From one that has been scrolled away, the first in view. */
function partAfter(current: Part | undefined, step: number, byMatch: boolean, page: Document): Part | undefined {
  const parts = visibleParts(page);
  const isInView = (part: Part) => boxOf(part).bottom > 0 && boxOf(part).top < (page.defaultView?.innerHeight ?? 0);
  const index = current && isInView(current) ? parts.indexOf(current) : -1;
  const matchOf = (part?: Part) => part && elementOf(part)?.closest(`[${MATCH}]`)?.getAttribute(MATCH);
  const isStop = (part: Part, at: number) => {
    if (!byMatch) return true;
    return matchOf(part) && matchOf(part) !== matchOf(parts[at - 1]);
  };
  const stops = parts.flatMap((part, at) => (isStop(part, at) ? { part, at } : []));
  if (index < 0) return (stops.find(({ part }) => isInView(part)) ?? stops[0])?.part;
  return (step > 0 ? stops.find(({ at }) => at > index) : stops.findLast(({ at }) => at < index))?.part ?? current;
}

function visibleParts(page: Document): Part[] {
  const parts: Part[] = [];
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const part = node as Part;
    const shows = isText(part) ? /[\p{L}\p{N}]/u.test(part.data) : part.localName === "img";
    if (shows && elementOf(part)?.checkVisibility({ visibilityProperty: true }) && boxOf(part).height > 1)
      parts.push(part);
  }
  return parts;
}

/** An empty link, or an empty part of one, that is laid over what is seen. */
function isCover(element: Element): boolean {
  const isEmpty = !element.textContent?.trim() && !element.matches("img, svg, :has(img, svg)");
  return isEmpty && element.closest("a") !== null && getComputedStyle(element).position === "absolute";
}
