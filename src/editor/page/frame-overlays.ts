/** No script runs in the frame, so nothing could close a page's consent box, or move its header out of the way. */
import { PLACE_ATTRIBUTE } from "../../model/inspection.ts";
import { MATCH } from "./frame-marks.ts";

const LIFTED = `${PLACE_ATTRIBUTE}-lifted`;

export const OVERLAY_STYLE = `
[${LIFTED}="hidden"] { display: none !important }
[${LIFTED}="static"] { position: static !important }`;

/** Hides what floats over the page, and has what sticks to its edge scroll with it. With `hides` off, all of it stays in sight. */
export function liftOverlays(page: Document, hides: boolean): void {
  for (const element of page.querySelectorAll(`[${LIFTED}]`)) element.removeAttribute(LIFTED);
  const lengthOf = (element: Element) => element.textContent?.length ?? 0;
  const half = lengthOf(page.body) / 2;
  // Some pages are laid out wholly within a fixed box.
  const isContent = (element: Element) => lengthOf(element) > half || element.matches(`[${MATCH}], :has([${MATCH}])`);
  const lifts = [...page.querySelectorAll("body, body *")].flatMap((element): [Element, string][] => {
    const { position } = getComputedStyle(element);
    if (position === "sticky" || (position === "fixed" && (element === page.body || !hides)))
      return [[element, "static"]];
    const floats = position === "fixed" || (hides && element.matches("dialog[open], [aria-modal=true]"));
    return floats && !isContent(element) ? [[element, "hidden"]] : [];
  });
  for (const [element, how] of lifts) element.setAttribute(LIFTED, how);
}
