import type { Span } from "../../model/index.ts";
import { PLACE_ATTRIBUTE } from "../../model/inspection.ts";
import { byId } from "./dom.ts";
import { MATCH, nodesShowing, type Placed, placesIn } from "./frame-marks.ts";
import { listenTo, POINTED } from "./frame-pointer.ts";
import type { PickEvents } from "./pick.ts";

/** On the elements of a match that has several, which would pass for several matches if each had a frame. */
const PIECE = `${MATCH}-piece`;
const LIFTED = `${PLACE_ATTRIBUTE}-lifted`;

/** Some pages stay hidden, or locked in place, until a script of theirs has run. A link may be stretched over its card. */
const STYLE = `
html, body { visibility: visible !important; opacity: 1 !important }
html { overflow: auto !important; scroll-behavior: auto !important }
body { overflow: visible !important; pointer-events: auto !important }
* { cursor: pointer !important; user-select: text !important; scroll-margin: 2rem; -webkit-tap-highlight-color: transparent }
::before, ::after { pointer-events: none !important }
:where(img) { max-width: 100% }
:where(svg:not([width])) { max-height: 6rem }
[${MATCH}] { outline: 2px solid #e0a410 !important; outline-offset: -1px !important; box-shadow: inset 0 0 0 100vmax #ffc83024 !important }
[${PIECE}] { outline: 0 !important; box-shadow: inset 3px 0 #e0a410, inset 0 0 0 100vmax #ffc83024 !important }
[${PIECE}=first] { box-shadow: inset 3px 3px #e0a410, inset 0 0 0 100vmax #ffc83024 !important }
[${POINTED}] { outline: 2px solid #2f7fd1 !important; outline-offset: -1px !important }
::highlight(match) { background: #ffc83077 }
[${LIFTED}="hidden"] { display: none !important }
[${LIFTED}="static"] { position: static !important }`;

/** The source as a page. No script runs in the frame: all that happens there is done from here. */
export class FrameView {
  readonly #frame = byId<"iframe">("frame");
  #shown: { page: Document; placed: Placed[]; source: string } | undefined;
  #wanted = "";
  #marked: Element[] = [];
  #isPlain = false;

  constructor(readonly events: PickEvents) {}

  async show(address: string, source: string): Promise<void> {
    const url = new URL(address, location.href).href;
    this.#wanted = url;
    this.#shown = undefined;
    this.#frame.contentWindow?.location.replace(url);
    // The load event would wait for every picture.
    let page: Document | null = null;
    while (page?.URL !== url || page.readyState === "loading") {
      await new Promise((resolve) => setTimeout(resolve, 25));
      if (this.#wanted !== url) return;
      page = this.#frame.contentDocument;
    }
    this.#shown = { page, source, placed: placesIn(page) };
    const sheet = new (page.defaultView ?? window).CSSStyleSheet();
    sheet.replaceSync(STYLE);
    page.adoptedStyleSheets = [sheet];
    listenTo(this.#frame, page, this.events);
    // A style sheet may come long after the page.
    page.addEventListener("load", ({ target }) => (target as Element).localName !== "img" && this.#restyle(), true);
  }

  /** Nothing of the page is left to see or to click. */
  clear(): void {
    if (this.#wanted) this.#frame.contentWindow?.location.replace("about:blank");
    this.#wanted = "";
    this.#shown = undefined;
  }

  /** Highlights the matches, and scrolls to the first if none is in view. A plain page is shown without its style sheets. */
  mark(matches: Span[][], isPlain: boolean): void {
    this.#isPlain = isPlain;
    const view = this.#shown?.page.defaultView;
    if (!this.#shown || !view) return;
    const { placed, source } = this.#shown;
    const parts = matches.flatMap((spans, number) =>
      spans.map((span) => ({ ...nodesShowing(span, placed, source), number })),
    );
    const ranges = parts.flatMap((part) => part.ranges);
    for (const element of this.#marked) for (const name of [MATCH, PIECE]) element.removeAttribute(name);
    this.#marked = parts.flatMap((part) => part.elements);
    for (const { elements, number } of parts)
      for (const [index, element] of elements.entries()) {
        element.setAttribute(MATCH, String(number));
        if (elements.length > 1) element.setAttribute(PIECE, index === 0 ? "first" : "");
      }
    this.#restyle();
    view.CSS.highlights?.set("match", new view.Highlight(...ranges));

    const boxes = [...this.#marked, ...ranges].map((part) => part.getBoundingClientRect());
    const drawn = boxes.filter(({ height }) => height > 0);
    if (drawn[0] && !drawn.some(({ top, bottom }) => bottom > 0 && top < view.innerHeight))
      view.scrollBy({ top: drawn[0].top - 80 });
  }

  #restyle(): void {
    const page = this.#shown?.page;
    if (!page) return;
    for (const sheet of page.styleSheets) sheet.disabled = this.#isPlain;
    liftOverlays(page, !this.#isPlain);
  }
}

/**
 * No script is there to close a consent box or move a header away. So this hides what floats over the page, and has what
 * sticks to its edge scroll with it. With `hides` off, all of it stays in sight.
 */
function liftOverlays(page: Document, hides: boolean): void {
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
