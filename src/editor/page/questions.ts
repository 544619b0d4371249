/** What the menu asks. Nothing is written until one of its entries is chosen. */

import type { Correction } from "../../model/inspection.ts";
import type { Click } from "../protocol.ts";
import { type Content, make } from "./dom.ts";
import { entry, openMenu, type Point } from "./menu.ts";
import type { Pick } from "./pick.ts";

export const CORRECTIONS: Record<Correction, string> = {
  item: "This is an item",
  not: "Not this, nor its like",
  only: "Only this and its like",
};
export const IGNORE = "Ignore changes here";
const FIELDS = ["Title", "Link", "Date", "Description", "Author", "Image"];
const MOST_WORDS = 200;

/** Sends a click to the server, and makes the changes that it answers with. */
export type Act = (click: Click) => void;

/** The menu for a part of the source. `useAs` is set if it can be a field. */
export function askAboutPart({ words, point }: Pick, entries: Content[], act: Act, useAs?: (field: string) => void) {
  const fields = useAs ? FIELDS.map((label) => entry(label, () => useAs(label.toLowerCase()))) : [];
  const group = { className: "fields", role: "group", ariaLabel: "Use as" };
  const content = [
    ...entries,
    useAs && make("div", group, make("span", { className: "note" }, "Use as"), ...fields),
    words && make("hr", {}),
    words && entry("Exclude or highlight words…", () => askAboutWords(words, act)),
  ];
  openMenu(words.slice(0, MOST_WORDS) || "This part", content, point);
}

/** The words can be edited, which is how they are chosen without a mouse. */
export function askAboutWords(words: string, act: Act, at?: Point): void {
  const input = make("input", { value: words.slice(0, MOST_WORDS), ariaLabel: "Words", dir: "auto" });
  const rule = (label: string, rule: "exclude" | "keyword") =>
    entry(label, () => act({ kind: "words", rule, words: input.value }));
  const rules = [rule("Exclude items with these words", "exclude"), rule("Highlight these words", "keyword")];
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    rules[0]?.focus();
  };
  openMenu("Words", [input, ...rules], at);
  input.select();
}
