import type { Correction } from "../../model/inspection.ts";
import type { Click, Trial } from "../protocol.ts";
import { type CardContext, cardOf, wordsSelectedOnCards } from "./card.ts";
import { button, byId, type Content, counted, fill, make, note, problem } from "./dom.ts";
import { type Act, askAboutWords } from "./questions.ts";
import { isFolded } from "./xml-pane.ts";

/** `goTo` takes the cursor to a line of `file`. */
type Events = Pick<CardContext, "act" | "correct"> & { file: string; goTo(line: number): void };

/** Without a result, the last items stay, faded, so that a half-typed pattern does not empty the pane. */
export function showItems({ result, sample, mistakes, obstacle, settings }: Trial, events: Events): void {
  if (obstacle && !result) clearItems();
  byId("items").classList.toggle("stale", !result);
  byId("follow").hidden = !result?.mayFollow;
  if (!result) {
    fill(byId("count"), mistakes.length > 0 && "Waiting for the XML to be mended");
    fill(byId("problems"), isFolded() && mistakes[0] && problem(mistakes[0].message));
    return;
  }
  const { act } = events;
  const { patterns, items, shown, dropped, earlier, more } = result;
  const [isMail, isHtml] = [!!sample?.isMail, sample?.kind === "html"];
  const isWatch = patterns.some(({ kind }) => kind === "watch");
  const lists = patterns.filter(({ kind, matcher }) => kind === "item" && matcher);
  const hasList = lists.some(({ count }) => count > 0);
  const isSplit = lists.length > 0 && !sample?.isWhole;
  const showChoice = (id: string, isPressed: boolean, click: Click | false) =>
    Object.assign(byId(id), { ariaPressed: String(isPressed), onclick: () => click && act(click) });
  byId("manner").hidden = !sample || isMail;
  showChoice("as-list", !isWatch, isWatch && { kind: "list" });
  showChoice("as-watch", isWatch, { kind: "watch" });
  byId("split").hidden = !isMail;
  showChoice("whole", !isSplit, isSplit && { kind: "whole" });
  // This acts even while it is pressed, on an issue that has been taken for an essay.
  showChoice("stories", isSplit, { kind: "split" });

  const linked = (text: string) => withPlaces(text, events);
  const cure = (lead: string, label: string, click: Click) => {
    const action = button(label, () => act(click));
    return make("p", { className: "muted" }, lead, action);
  };
  const lacksList = isHtml && !isMail && !isWatch && shown + dropped === 0;
  fill(
    byId("problems"),
    ...result.problems.map((each) => problem(...linked(each))),
    lacksList && cure("If the page has no list: ", "Watch it for changes", { kind: "watch" }),
    lacksList && sample?.mayRender && cure("If it needs its scripts: ", "Read it in Chromium", { kind: "render" }),
    ...result.muted.map((each) => make("p", { className: "note muted", dir: "auto" }, each)),
  );
  fill(
    byId("count"),
    counted(shown, "item"),
    dropped > 0 && `, ${dropped} dropped`,
    earlier > 0 && `, ${earlier} earlier`,
  );

  const corrections: Correction[] = !hasList ? [] : isMail ? ["not", "item"] : isHtml ? ["not", "item", "only"] : [];
  const keywords = settings?.rules.flatMap(({ kind, words }) => (kind === "keyword" ? words : [])) ?? [];
  const writeDate = dateWriter(result.timezone);
  const context = { ...events, linked, writeDate, corrections, keywords, isMail, mayCut: isWatch && isHtml };
  const firstEarlier = items.find(({ isEarlier }) => isEarlier);
  const cards = items.flatMap((item) => [
    item === firstEarlier && make("h4", { className: "note" }, "Earlier items of the feed"),
    cardOf(item, context),
  ]);
  // The focus goes back where it was: after "Not this", to the next card.
  const focus = focusedAction();
  fill(byId("items"), ...cards, more > 0 && note(`And ${more.toLocaleString("en")} more.`));
  if (focus) actionAt(focus.row, focus.column)?.focus({ preventScroll: true });
}

export function clearItems(): void {
  for (const id of ["items", "problems", "count"]) fill(byId(id));
  byId("split").hidden = byId("manner").hidden = byId("follow").hidden = true;
}

/** In the feed's zone, where a date that has no time of day stands at midnight. */
function dateWriter(timeZone: string): CardContext["writeDate"] {
  const day = new Intl.DateTimeFormat(undefined, { timeZone, dateStyle: "medium" });
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" });
  return (iso) => {
    const time = Date.parse(iso);
    return Number.isNaN(time) ? iso : `${day.format(time)}, ${clock.format(time)}`.replace(", 00:00", "");
  };
}

function withPlaces(text: string, { file, goTo }: Events): Content[] {
  return text.split(`config/${file}:`).flatMap((part, index) => {
    const line = Number.parseInt(part, 10);
    return index === 0 ? part : [button(`line ${line}`, () => goTo(line), "place"), part.replace(/^\d+/, "")];
  });
}

export function listenToCards(act: Act): void {
  byId("items").onclick = ({ clientX: x, clientY: y, target }) => {
    const words = !(target as Element).closest("button") && wordsSelectedOnCards();
    if (words) askAboutWords(words, act, { x, y });
  };
  byId("items").onkeydown = (event) => {
    const [step, focus] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], focusedAction()];
    if (!step || !focus) return;
    event.preventDefault();
    actionAt(Math.max(0, focus.row + step), focus.column)?.focus();
  };
}

const actionRows = () => [...byId("items").querySelectorAll("article > .actions")];

function focusedAction(): { row: number; column: number } | undefined {
  const parent = document.activeElement?.parentElement as Element;
  const row = actionRows().indexOf(parent);
  return row < 0 ? undefined : { row, column: [...parent.children].indexOf(document.activeElement as Element) };
}

function actionAt(row: number, column: number): HTMLElement | undefined {
  const rows = actionRows();
  return (rows[row] ?? rows.at(-1))?.querySelectorAll("button")[column];
}
