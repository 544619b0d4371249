import type { Click, Edit, Result } from "../protocol.ts";
import { button, byId, counted } from "./dom.ts";
import { clearNotice, tell } from "./notice.ts";

let said: Element | null = null;

/** Says what a click has done, once the items that follow from it are known. */
export function tellOutcome(click: Click, edit: Edit, before: Result | undefined, after: Result | undefined): void {
  const total = (result: Result) => result.shown + result.dropped;
  const stays =
    click.kind === "correct" && click.correction === "not" && before && after && total(after) >= total(before);
  const warning = stays ? "It is still among the items. Exclude some of its words instead." : edit.warning;
  const sentences = [warning ?? (before && after && effectOf(click, before, after)), !stays && edit.remark].filter(
    Boolean,
  );
  if (sentences.length === 0) return;
  const undo = edit.changes.length > 0 && button("Take it back", () => byId("undo").click());
  tell(warning ? "warning" : "plain", sentences.join(" "), " ", undo);
  said = byId("notice").firstElementChild;
}

/** After another edit, taking it back would undo that one. */
export function forgetOutcome(): void {
  if (said?.isConnected) clearNotice();
}

function effectOf(click: Click, before: Result, after: Result): string | undefined {
  if (click.kind === "words")
    return click.rule === "exclude" ? `Items with “${click.words}” are dropped.` : `“${click.words}” is highlighted.`;
  if (click.kind !== "correct") return undefined;
  const [had, has] = [before.shown + before.dropped, after.shown + after.dropped];
  if (has === had || click.correction === "only")
    return `The source ${has === had ? "gives" : "now gives"} ${counted(has, "item")}.`;
  return `${has < had ? "Left out" : "Added"} ${counted(Math.abs(has - had), "item")}, which makes ${has.toLocaleString("en")}.`;
}
