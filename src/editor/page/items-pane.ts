import type { Fields } from "../../model/index.ts";
import { escapeRegex } from "../../model/regex.ts";
import type { Card, Trial } from "../protocol.ts";
import { actionsOf, type CardEvents, keepingFocus } from "./card-actions.ts";
import { button, byId, type Content, counted, fill, make } from "./dom.ts";
import { below, entry, openMenu } from "./menu.ts";
import { IGNORE } from "./questions.ts";

/** `goTo` takes the cursor to a line of `file`. */
interface Places {
  file: string;
  goTo(line: number): void;
}

interface Manner extends Places, CardEvents {
  isMail: boolean;
  keywords: string[];
  /** Set if a passage can be left out of the watch. */
  cut?: (words: string) => void;
  writeDate(iso: string): string;
}

/** Without a result, the last items stay, faded, so that a half-typed pattern does not empty the pane. */
export function showItems(
  { result, sample, mistakes, obstacle, settings }: Trial,
  places: Places,
  events: CardEvents,
): void {
  if (obstacle && !result) clearItems();
  byId("items").classList.toggle("stale", !result);
  byId("follow").hidden = !result?.mayFollow;
  const problems = result?.problems.map((problem) => make("p", { className: "problem" }, ...linked(problem, places)));
  const muted = result?.muted.map((note) => make("p", { className: "note muted", dir: "auto" }, note));
  fill(byId("problems"), ...(problems ?? []), ...(muted ?? []));
  if (!result) {
    fill(byId("count"), mistakes.length > 0 && "Waiting for the XML to be mended");
    if (byId("bench").classList.contains("folded"))
      fill(byId("problems"), mistakes[0] && make("p", { className: "problem" }, mistakes[0].message));
    return;
  }
  const { items, shown, dropped, earlier, timezone } = result;
  const isMail = sample?.isMail ?? false;
  const found = result.patterns.filter(({ kind }) => kind === "item");
  const isList = (isMail || sample?.kind === "html") && found.some(({ matcher, count }) => matcher && count > 0);
  const correct = isList ? events.correct : undefined;
  const isWatch = result.patterns.some(({ kind }) => kind === "watch");
  const cut =
    isWatch && sample?.kind === "html"
      ? (words: string) => events.wish({ kind: "cut", sample: sample.id, words })
      : undefined;
  showWatch(!!sample && !isMail, isWatch, events);
  const keywords = settings?.rules.flatMap(({ kind, words }) => (kind === "keyword" ? words : [])) ?? [];
  const manner = { ...places, ...events, keywords, correct, cut, isMail, writeDate: dateWriter(timezone) };
  showSplit(isMail ? sample?.id : undefined, found.some(({ matcher }) => matcher) && !sample?.isWhole, events);
  const more = shown + dropped + earlier - items.filter((item) => !(item.isEarlier && item.dropped)).length;
  fill(
    byId("count"),
    counted(shown, "item"),
    dropped > 0 && `, ${dropped} dropped`,
    earlier > 0 && `, ${earlier} earlier`,
  );
  const kept = items.filter(({ isEarlier }) => isEarlier);
  keepingFocus(() =>
    fill(
      byId("items"),
      ...items.filter(({ isEarlier }) => !isEarlier).map((item) => card(item, manner)),
      kept.length > 0 && make("h4", { className: "note" }, "Earlier items of the feed"),
      ...kept.map((item) => card(item, { ...manner, correct: undefined })),
      more > 0 && make("p", { className: "note" }, `And ${more.toLocaleString("en")} more.`),
    ),
  );
}

export function clearItems(): void {
  for (const id of ["items", "problems", "count"]) fill(byId(id));
  byId("split").hidden = byId("manner").hidden = byId("follow").hidden = true;
}

function showWatch(isOffered: boolean, isWatch: boolean, { wish }: CardEvents): void {
  byId("manner").hidden = !isOffered;
  Object.assign(byId("as-list"), { ariaPressed: String(!isWatch), onclick: () => isWatch && wish({ kind: "list" }) });
  Object.assign(byId("as-watch"), { ariaPressed: String(isWatch), onclick: () => isWatch || wish({ kind: "watch" }) });
}

/** A mail's switch. "Stories" acts even while it is pressed, on an issue that has been taken for an essay. */
function showSplit(sample: string | undefined, isSplit: boolean, { wish }: CardEvents): void {
  byId("split").hidden = !sample;
  if (!sample) return;
  Object.assign(byId("whole"), {
    ariaPressed: String(!isSplit),
    onclick: () => isSplit && wish({ kind: "whole", sample }),
  });
  Object.assign(byId("stories"), { ariaPressed: String(isSplit), onclick: () => wish({ kind: "split", sample }) });
}

function card({ fields, dropped, pubDate }: Card, manner: Manner): HTMLElement {
  const { title, link, description, date, author, category, image: _, ...others } = fields;
  const facts = [
    date && manner.writeDate(date),
    pubDate && `in the feed as of ${manner.writeDate(pubDate)}`,
    author,
    category?.join(", "),
  ].filter(Boolean);
  // A mail's links may count the click, or unsubscribe.
  const opens = !manner.isMail && /^https?:\/\//.test(link ?? "");
  const address = opens ? make("a", { href: link, target: "_blank", rel: "noreferrer" }, link) : link;
  return make(
    "article",
    { className: dropped ? "dropped" : "" },
    make(
      "h3",
      { dir: "auto" },
      ...marked(
        title ?? "(untitled)",
        manner.keywords.filter((word) => category?.some((name) => name.toLowerCase() === word.toLowerCase())),
      ),
    ),
    dropped && make("p", { className: "why" }, "Dropped: ", ...linked(dropped, manner)),
    !dropped && link && make("p", { className: "link", title: link }, address),
    !dropped && facts.length > 0 && make("p", { className: "note" }, facts.join(" · ")),
    description && make("div", { className: "text", dir: "auto" }, withCuts(inert(description), manner.cut)),
    ...(dropped ? [] : otherFields(others)),
    actionsOf(fields, manner),
  );
}

function marked(text: string, words: string[]): Content[] {
  const pieces = words.length > 0 ? text.split(new RegExp(`(${words.map(escapeRegex).join("|")})`, "i")) : [text];
  return pieces.map((piece, at) => (at % 2 ? make("mark", {}, piece) : piece));
}

/** In the feed's zone, where a date that has no time of day stands at midnight. */
function dateWriter(timeZone: string): Manner["writeDate"] {
  const day = new Intl.DateTimeFormat(undefined, { timeZone, dateStyle: "medium" });
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" });
  return (iso) => {
    const time = Date.parse(iso);
    return Number.isNaN(time) ? iso : `${day.format(time)}, ${clock.format(time)}`.replace(", 00:00", "");
  };
}

function otherFields(fields: Fields): HTMLElement[] {
  return Object.entries(fields).map(([name, value]) =>
    make("p", { className: "note" }, make("code", {}, name), ` ${value}`),
  );
}

/** A description, which the rules have cleaned, with nothing left that loads or leads anywhere. */
function inert(html: string): DocumentFragment {
  const { content } = make("template", { innerHTML: html });
  for (const link of content.querySelectorAll("a")) link.removeAttribute("href");
  for (const media of content.querySelectorAll("img, audio, video, source")) {
    const label =
      media.getAttribute("alt") || media.getAttribute("src")?.split("?")[0]?.split("/").at(-1) || media.localName;
    media.replaceWith(make("span", { className: "media" }, label.slice(0, 60)));
  }
  return content;
}

/** Each changed passage asks, at a click, whether to go on watching it. */
function withCuts(description: DocumentFragment, cut: Manner["cut"]): DocumentFragment {
  for (const passage of cut ? description.querySelectorAll<HTMLElement>("p:has(ins)") : []) {
    const now = passage.cloneNode(true) as Element;
    for (const each of now.querySelectorAll("del, strong")) each.remove();
    const words = now.textContent.replace(/\[(?:added: |removed: | → )|\]|…/g, "");
    const ask = () => openMenu(words, [entry(IGNORE, () => cut?.(words))], below(passage.getBoundingClientRect()));
    Object.assign(passage, { className: "change", role: "button", tabIndex: 0, onclick: ask });
    passage.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      ask();
    };
  }
  return description;
}

/** The text, with each place in this file as a button that leads there. */
function linked(text: string, { file, goTo }: Places): Content[] {
  const [first, ...rest] = text.split(`config/${file}:`);
  return [
    first,
    ...rest.flatMap((part) => {
      const line = Number.parseInt(part, 10);
      return [button(`line ${line}`, () => goTo(line), "place"), part.replace(/^\d+/, "")];
    }),
  ];
}
