import type { Click, Edit, Result } from "../protocol.ts";
import { button, byId, counted } from "./dom.ts";
import { tell } from "./notice.ts";

/** Says what a click has done, once the items that follow from it are known. */
export function tellOutcome(click: Click, edit: Edit, before: Result | undefined, after: Result | undefined): void {
  let [said, warning] = [edit.remark ?? "", click.kind === "field" && after?.warnings[click.name]];
  if (click.kind === "correct" && before && after) {
    const [had = 0, has = 0] = [before, after].map(({ shown, dropped }) => shown + dropped);
    const change = `${has < had ? "Left out" : "Added"} ${counted(Math.abs(has - had), "item")}, which makes ${has}.`;
    said = `${has === had || click.correction === "only" ? `The source gives ${counted(has, "item")}.` : change} ${said}`;
    warning = click.correction === "not" && has >= had && "It is still an item. Exclude some of its words instead.";
  }
  const undo = edit.changes.length > 0 && button("Take it back", () => byId("undo").click(), "undo");
  if (warning || said) tell(warning ? "warning" : "plain", warning || said, " ", undo);
}
