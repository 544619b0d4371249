/** Sent to the browser to read a list and move it on. They run in the page, so they can use nothing around them. */

/** The texts and links that the page shows, by the path of tags that leads to them. A list's rows share their paths. */
export function readCells(): Record<string, string[]> {
  const cells: Record<string, string[]> = {};
  const visit = (element: Element, above: string) => {
    if (element.matches("script, style, button, select, svg, nav, [role=button], [role=status]")) return;
    if (getComputedStyle(element).display === "none") return;
    const path = `${above}/${element.localName}`;
    const texts = Array.from(element.childNodes, (node) => (node instanceof Text ? node.data.trim() : ""));
    const cell = `${element.getAttribute("href") ?? ""}${texts.join("")}`;
    if (cell) {
      cells[path] ??= [];
      cells[path].push(cell);
    }
    for (const child of element.children) visit(child, path);
  };
  if (document.body) visit(document.body, "");
  return cells;
}

/** Scrolls on by less than a screen, so that a list which keeps only its visible rows skips none. False at the end. */
export async function scrollOn(): Promise<boolean> {
  const boxes = Array.from(document.querySelectorAll<HTMLElement>("body, body *"))
    .filter((box) => box.clientHeight > 50 && box.scrollHeight > box.clientHeight + 1)
    .filter((box) => /auto|scroll/.test(getComputedStyle(box).overflowY) && !box.closest("nav, aside, textarea"))
    .sort((a, b) => b.textContent.length - a.textContent.length);
  const hasMoved = [boxes[0], document.scrollingElement].some((box) => {
    if (!box) return false;
    const before = box.scrollTop;
    // What watches for the end of a box fires only while the box is on the screen.
    if (box === boxes[0] && box.scrollHeight - before > box.clientHeight + 1)
      box.scrollIntoView({ block: "end", behavior: "instant" });
    box.scrollBy({ top: Math.min(box.clientHeight, innerHeight) * 0.9, behavior: "instant" });
    return box.scrollTop > before;
  });
  // A page that is shorter than the screen may still wait for this.
  if (!hasMoved) document.dispatchEvent(new Event("scroll", { bubbles: true }));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 60)));
  return hasMoved;
}

export interface Wanted {
  /** From `<next>`. */
  named?: { kind: "css" | "xpath"; selector: string };
  /** The sources of regexes for whole labels. */
  more: string;
  next: string;
  /** Whether to press, or only to look. */
  presses: boolean;
}

/** What leads to more rows. A `link` is an ordinary one, and `unsafe` a named button that would submit a form. */
export type Control = "link" | "button" | "unsafe" | "disabled" | "none";

export function findControl({ named, presses, ...words }: Wanted): Control {
  const [more, next] = [new RegExp(words.more, "iu"), new RegExp(words.next, "iu")];
  const PRESSABLE = "button, a, input[type=button], input[type=submit], [role=button], [onclick]";
  // biome-ignore lint/performance/useDomNodeTextContent: the text of scripts must not count
  const sizeOf = (element: Element) => (element as HTMLElement).innerText?.length ?? 0;
  const labelsOf = (element: Element) =>
    [element.textContent, ...["aria-label", "title", "value"].map((name) => element.getAttribute(name))].map((label) =>
      (label ?? "")
        .replace(/\(.*?\)|[^\p{L}\p{M}]+/gu, " ")
        .replace(/\s+/g, " ")
        .trim(),
    );
  const says = (element: Element, phrase: RegExp) => labelsOf(element).some((label) => phrase.test(label));
  const leadsOn = (element: Element) =>
    says(element, next) || /^[›>→]$/.test(element.textContent?.trim() ?? "") || element.matches("[rel~=next]");
  const isLink = (element: Element) => /^(?!#|javascript:)./i.test(element.getAttribute("href") ?? "");
  const submits = (element: Element) => {
    const button = element.closest<HTMLButtonElement>("button, input");
    return Boolean(button?.form) && /submit|image|reset/.test(button?.type ?? "");
  };
  const isUsable = (element: Element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    !element.closest(":disabled, [aria-disabled=true], .disabled");
  const press = (element: Element): Control => {
    if (!presses) return "button";
    // What a handler will do cannot be seen beforehand.
    addEventListener("submit", (event) => event.preventDefault(), true);
    HTMLFormElement.prototype.submit = HTMLFormElement.prototype.requestSubmit = () => {};
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
      element.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, view: window }));
    return "button";
  };

  if (named) {
    const nodes: (Node | null)[] = [];
    try {
      if (named.kind === "css") nodes.push(...document.querySelectorAll(named.selector));
      else {
        const found = document.evaluate(named.selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
        for (let at = 0; at < found.snapshotLength; at++) nodes.push(found.snapshotItem(at));
      }
    } catch {
      // Our own matchers know more than Chromium's, such as :contains(), and may still find an address with it.
      const [, selector, text = ""] = named.selector.match(/^(.*):i?contains\(["']?(.*?)["']?\)$/) ?? [];
      if (selector === undefined || !CSS.supports(`selector(${selector || "*"})`)) return "link";
      const all = Array.from(document.body.querySelectorAll(selector || PRESSABLE));
      nodes.push(...all.filter((each) => each.textContent?.toLowerCase().includes(text.toLowerCase())));
    }
    const elements = nodes.filter((node) => node instanceof Element);
    const holdsAddress = (element: Element) =>
      [element.closest("a") ?? element, ...element.querySelectorAll("a")].some(isLink) ||
      /^(?:https?:|[/?])\S+$/.test(element.textContent?.trim() ?? "");
    if (elements.length < nodes.length || elements.some(holdsAddress)) return "link";
    const button = elements
      .map((element) => (element.matches(PRESSABLE) ? element : (element.querySelector(PRESSABLE) ?? element)))
      .find(isUsable);
    if (!button) return elements.length > 0 ? "disabled" : "none";
    return submits(button) ? "unsafe" : press(button);
  }

  const links = Array.from(document.querySelectorAll("a, link")).filter(isLink);
  const isMarked = (link: Element) =>
    [link, link.parentElement].some((at) => /(?:^|[\s_-])next(?:$|[\s_-])/i.test(at?.getAttribute("class") ?? ""));
  const onward = links.filter((link) => leadsOn(link) || isMarked(link));
  // A "weiter" in every row leads to the row's own page.
  const targets = new Set(onward.map((link) => link.getAttribute("href"))).size;
  if (onward.some((link) => targets <= 2 || link.matches("[rel~=next]"))) return "link";

  const isRow = (element: Element, button: Element) =>
    sizeOf(element) > sizeOf(button) + 5 &&
    sizeOf(element) < sizeOf(element.parentElement ?? element) * 0.7 &&
    Array.from(element.parentElement?.children ?? []).filter(
      (other) =>
        other.tagName === element.tagName &&
        other.classList[0] === element.classList[0] &&
        other.firstElementChild?.tagName === element.firstElementChild?.tagName,
    ).length >= 3;
  const isMargin = (element: Element) =>
    sizeOf(element) < sizeOf(document.body) * 0.8 &&
    (element.matches("aside, header, dialog, [role$=dialog], [role=menu], [aria-modal=true]") ||
      /cookie|consent|carousel|slide|swiper|sidebar/i.test(`${element.id} ${element.getAttribute("class")}`) ||
      getComputedStyle(element).position === "fixed");
  const isTheLists = (button: Element) => {
    for (let at: Element | null = button; at && at !== document.body; at = at.parentElement)
      if (isMargin(at) || isRow(at, button)) return false;
    // A site's menu has its "More", and a pager its "Next".
    return !button.matches("[aria-haspopup]:not([aria-haspopup=false])") && (leadsOn(button) || !button.closest("nav"));
  };
  const staysOnList = (element: Element) =>
    !isLink(element) ||
    (element instanceof HTMLAnchorElement &&
      element.origin === location.origin &&
      (element.pathname === location.pathname || /\bpage\b/i.test(element.pathname + element.search)));
  const looksPressable = (element: Element) =>
    element.matches(PRESSABLE) ||
    (!element.firstElementChild && !element.closest(PRESSABLE) && getComputedStyle(element).cursor === "pointer");

  const buttons = Array.from(document.body.querySelectorAll(`${PRESSABLE}, div, span, li`))
    .filter((element) => looksPressable(element) && (says(element, more) || leadsOn(element)))
    .filter((element) => isUsable(element) && isTheLists(element) && staysOnList(element) && !submits(element));
  const button = buttons.findLast((element) => element.closest("main, [role=main]")) ?? buttons.at(-1);
  return button ? press(button) : "none";
}
