/** An item, as the items pane shows it. */
import type { Correction, Target } from "../../model/inspection.ts";
import { escapeRegex } from "../../model/regex.ts";
import type { Card } from "../protocol.ts";
import { button, byId, type Content, code, make, note, outsideLink } from "./dom.ts";
import { below, entry, openMenu } from "./menu.ts";
import { wordsSelected } from "./pick.ts";
import { type Act, askAboutWords, CORRECTIONS, IGNORE } from "./questions.ts";

export interface CardContext {
  act: Act;
  correct(correction: Correction, target: Target): void;
  /** The text, with each place in the file as a button that leads there. */
  linked(text: string): Content[];
  writeDate(iso: string): string;
  corrections: Correction[];
  keywords: string[];
  isMail: boolean;
  /** A changed passage can be left out of the watch. */
  mayCut: boolean;
}

export function cardOf({ fields, dropped, pubDate, isEarlier }: Card, context: CardContext): HTMLElement {
  const { act, correct, linked, writeDate, corrections, keywords, isMail, mayCut } = context;
  const { title, link, description, date, author, category, image: _, ...others } = fields;
  const own = keywords.filter((word) => category?.some((name) => name.toLowerCase() === word.toLowerCase()));
  const heading = make("h3", { dir: "auto" }, ...marked(title ?? "(untitled)", own));
  const text = description && make("div", { className: "text", dir: "auto" }, inert(description));
  if (text && mayCut) offerCuts(text, act);
  const offer = (correction: Correction) =>
    !isEarlier &&
    corrections.includes(correction) &&
    button(CORRECTIONS[correction], () => correct(correction, { title, link }));
  const words = button("Words…", () => askAboutWords(wordsSelectedOnCards() || (title ?? ""), act));
  const actions = make("div", { className: "actions" }, offer("not"), offer("item"), words, offer("only"));
  if (dropped) {
    const why = make("p", { className: "why" }, "Dropped: ", ...linked(dropped));
    return make("article", { className: "dropped" }, heading, why, text, actions);
  }

  // A mail's links may count the click, or unsubscribe.
  const address = link && !isMail && /^https?:\/\//.test(link) ? outsideLink(link) : link;
  const facts = [
    date && writeDate(date),
    pubDate && `in the feed as of ${writeDate(pubDate)}`,
    author,
    category?.join(", "),
  ];
  return make(
    "article",
    {},
    heading,
    link && make("p", { className: "link", title: link }, address),
    facts.some(Boolean) && note(facts.filter(Boolean).join(" · ")),
    text,
    ...Object.entries(others).map(([name, value]) => note(code(name), ` ${value}`)),
    actions,
  );
}

export function wordsSelectedOnCards(): string {
  const selection = getSelection();
  return byId("items").contains(selection?.anchorNode ?? null) ? wordsSelected(selection) : "";
}

function marked(text: string, words: string[]): Content[] {
  const pieces = words.length > 0 ? text.split(new RegExp(`(${words.map(escapeRegex).join("|")})`, "i")) : [text];
  return pieces.map((piece, at) => (at % 2 ? make("mark", {}, piece) : piece));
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
function offerCuts(description: HTMLElement, act: Act): void {
  for (const passage of description.querySelectorAll<HTMLElement>("p:has(ins)")) {
    const now = passage.cloneNode(true) as Element;
    for (const each of now.querySelectorAll("del, strong")) each.remove();
    const words = now.textContent.replace(/\[(?:added: |removed: | → )|\]|…/g, "");
    const ask = () =>
      openMenu(words, [entry(IGNORE, () => act({ kind: "cut", words }))], below(passage.getBoundingClientRect()));
    Object.assign(passage, { className: "change", role: "button", tabIndex: 0, onclick: ask });
    passage.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      ask();
    };
  }
}
