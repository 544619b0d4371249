/** What can be done on the items' cards. */
import type { Fields } from "../../model/index.ts";
import type { Correction, Target } from "../../model/inspection.ts";
import { button, byId, make } from "./dom.ts";
import { wordsSelected } from "./pick.ts";
import { askAboutWords, CORRECTIONS, type Wish } from "./questions.ts";

export interface CardEvents {
  wish: Wish;
  /** Set if the items can be corrected. */
  correct?: (correction: Correction, target: Target) => void;
}

export function actionsOf(
  { title, link }: Fields,
  { wish, correct, isMail }: CardEvents & { isMail: boolean },
): HTMLElement {
  const corrections = correct ? (["not", "item"] as const) : [];
  return make(
    "div",
    { className: "actions" },
    ...corrections.map((each) => button(CORRECTIONS[each], () => correct?.(each, { title, link }))),
    button("Words…", () => askAboutWords(selected() || (title ?? ""), wish)),
    correct && !isMail && button(CORRECTIONS.only, () => correct("only", { title, link })),
  );
}

function selected(): string {
  const selection = getSelection();
  return byId("items").contains(selection?.anchorNode ?? null) ? wordsSelected(selection) : "";
}

export function listenToCards(wish: Wish): void {
  const items = byId("items");
  items.onclick = ({ clientX: x, clientY: y, target }) => {
    const words = !(target as Element).closest("button") && selected();
    if (words) askAboutWords(words, wish, { x, y });
  };
  items.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const place = step && focusedAction();
    if (!step || !place) return;
    event.preventDefault();
    focusAction({ ...place, row: Math.max(0, place.row + step) });
  };
}

/** Runs what draws the cards anew, and puts the focus back where it was: after "Not this", on the next card. */
export function keepingFocus(draw: () => void): void {
  const place = focusedAction();
  draw();
  if (place) focusAction(place, true);
}

const rows = () => [...byId("items").querySelectorAll("article > .actions")];

function focusedAction(): { row: number; column: number } | undefined {
  const focused = document.activeElement;
  const row = rows().indexOf(focused?.parentElement as Element);
  return focused && row >= 0
    ? { row, column: [...(focused.parentElement?.children ?? [])].indexOf(focused) }
    : undefined;
}

function focusAction({ row, column }: { row: number; column: number }, preventScroll = false): void {
  const all = rows();
  all[Math.min(row, all.length - 1)]?.querySelectorAll("button")[column]?.focus({ preventScroll });
}
