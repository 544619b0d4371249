/** What the menu asks. Nothing is written until one of its entries is chosen. */
import type { Correction } from "../../model/inspection.ts";
import type { Click } from "../protocol.ts";
import { type Content, make } from "./dom.ts";
import { entry, openMenu, type Point } from "./menu.ts";

export const CORRECTIONS: Record<Correction, string> = {
  item: "This is an item",
  not: "Not this, nor its like",
  only: "Only this and its like",
};
export const IGNORE = "Ignore changes here";
const FIELDS = ["Title", "Link", "Date", "Description", "Author", "Image"];
const MOST_WORDS = 200;

export type Wish = (click: Click) => void;

interface Part {
  words: string;
  corrections: Correction[];
  correct(correction: Correction): void;
  /** Set if it can be a field. */
  useAs?: (field: string) => void;
}

export function askAboutPart(at: Point, { words, corrections, correct, useAs }: Part, wish: Wish): void {
  const fields = useAs && FIELDS.map((label) => entry(label, () => useAs(label.toLowerCase())));
  const content: Content[] = [
    ...corrections.map((correction) => entry(CORRECTIONS[correction], () => correct(correction))),
    fields &&
      make(
        "div",
        { className: "fields", role: "group", ariaLabel: "Use as" },
        make("span", { className: "note" }, "Use as"),
        ...fields,
      ),
    words && make("hr", {}),
    words && entry("Exclude or highlight words…", () => askAboutWords(words, wish)),
  ];
  openMenu(words.slice(0, MOST_WORDS) || "This part", content, at);
}

/** The words can be edited, which is how they are chosen without a mouse. */
export function askAboutWords(words: string, wish: Wish, at?: Point): void {
  const input = document.createElement("input");
  Object.assign(input, { value: words.slice(0, MOST_WORDS), ariaLabel: "Words", dir: "auto" });
  const rule = (label: string, rule: "exclude" | "keyword") =>
    entry(label, () => wish({ kind: "words", rule, words: input.value }));
  const rules = [rule("Exclude items with these words", "exclude"), rule("Highlight these words", "keyword")];
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    rules[0]?.focus();
  };
  openMenu("Words", [input, ...rules], at);
  input.select();
}

/** Keeping comes first, so that neither Enter nor a second click loses what was typed. */
export function askToReplace(what: string, replace: () => void): void {
  openMenu(`This would replace the ${what}`, [entry("Keep it", () => {}), entry("Replace it", replace)]);
}
