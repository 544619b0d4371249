import type { Span } from "../../model/index.ts";
import { PLACE_ATTRIBUTE } from "../../model/inspection.ts";
import { byId } from "./dom.ts";
import { type Placed, partsOf, placeOf, placesIn } from "./frame-marks.ts";

const MATCH = `${PLACE_ATTRIBUTE}-match`;
const HOVER = `${PLACE_ATTRIBUTE}-hover`;

/** Some pages stay hidden, or locked in place, until a script of theirs has run. A link may be stretched over its card. */
const STYLE = `
html, body { visibility: visible !important; opacity: 1 !important }
html { overflow: auto !important; scroll-behavior: auto !important }
* { cursor: pointer !important }
::before, ::after { pointer-events: none !important }
:where(img) { max-width: 100% }
:where(svg:not([width])) { max-height: 6rem }
[${MATCH}] { outline: 2px solid #e0a410 !important; outline-offset: -1px !important; box-shadow: inset 0 0 0 100vmax #ffc83024 !important }
[${HOVER}] { outline: 2px solid #2f7fd1 !important; outline-offset: -1px !important }
::highlight(match) { background: #ffc83077 }`;

export interface Pick extends Span {
  number: number;
  /** Where in the frame the click was. */
  x: number;
  y: number;
}

/** The source as a page. No script runs in the frame: all that happens there is done from here. */
export class FrameView {
  readonly #frame = byId<"iframe">("frame");
  #shown: { page: Document; placed: Placed[]; source: string } | undefined;
  #wanted = "";
  #marked: Element[] = [];
  #hovered: Element | undefined;

  constructor(readonly events: { onPick(pick: Pick): void; onScroll(): void }) {}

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
    this.#adopt(page);
  }

  setPlain(isPlain: boolean): void {
    for (const sheet of this.#shown?.page.styleSheets ?? []) sheet.disabled = isPlain;
  }

  /** Highlights the matches, and scrolls to the first if none is in view. */
  mark(matches: Span[][]): void {
    const view = this.#shown?.page.defaultView;
    if (!this.#shown || !view) return;
    const { placed, source } = this.#shown;
    const parts = matches.flat().map((span) => partsOf(span, placed, source));
    const ranges = parts.flatMap((part) => part.ranges);
    for (const element of this.#marked) element.removeAttribute(MATCH);
    this.#marked = parts.flatMap((part) => part.elements);
    for (const element of this.#marked) element.setAttribute(MATCH, "");
    view.CSS.highlights?.set("match", new view.Highlight(...ranges));

    const boxes = [...this.#marked, ...ranges].map((part) => part.getBoundingClientRect());
    const drawn = boxes.filter(({ height }) => height > 0);
    if (drawn[0] && !drawn.some(({ top, bottom }) => bottom > 0 && top < view.innerHeight))
      view.scrollBy({ top: drawn[0].top - 80 });
  }

  #adopt(page: Document): void {
    const sheet = new (page.defaultView ?? window).CSSStyleSheet();
    sheet.replaceSync(STYLE);
    page.adoptedStyleSheets = [sheet];
    const elementAt = ({ clientX, clientY }: MouseEvent) =>
      page
        .elementsFromPoint(clientX, clientY)
        .find((each) => !isCover(each))
        ?.closest(`body [${PLACE_ATTRIBUTE}]`) ?? undefined;
    const hover = (element?: Element) => {
      if (element === this.#hovered) return;
      this.#hovered?.removeAttribute(HOVER);
      this.#hovered = element;
      element?.setAttribute(HOVER, "");
    };
    page.addEventListener("mousemove", (event) => hover(elementAt(event)));
    page.addEventListener("mouseout", () => hover());
    page.addEventListener("scroll", this.events.onScroll);
    // The focus stays outside, where the shortcuts are heard.
    for (const type of ["mousedown", "auxclick", "dragstart"])
      page.addEventListener(type, (event) => event.preventDefault());
    page.addEventListener("keydown", (event) => {
      if (!document.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
    });
    page.addEventListener("click", (event) => {
      event.preventDefault();
      const element = elementAt(event);
      const place = element && placeOf(element);
      if (place) this.events.onPick({ ...place, x: event.clientX, y: event.clientY });
    });
  }
}

/** An empty link, or an empty part of one, that is laid over what is seen. */
function isCover(element: Element): boolean {
  const isEmpty = !element.textContent?.trim() && !element.matches("img, svg, :has(img, svg)");
  return isEmpty && element.closest("a") !== null && getComputedStyle(element).position === "absolute";
}
