import { looseFeeds } from "../../definition/loose.ts";
import type { Conflict, Merged } from "../files/three-way.ts";
import { askInDialog } from "./dialog.ts";
import { counted, make } from "./dom.ts";

const SIDES = { mine: "Yours", theirs: "On disk" };

/** The merged text, once the user has chosen a side in each conflict. There is none if they cancel. */
export async function resolveConflicts(name: string, merged: Merged): Promise<string | undefined> {
  const chosen = new Map<Conflict, string>();
  const textOf = (parts: Merged) =>
    parts.map((part) => (typeof part === "string" ? part : (chosen.get(part) ?? part.mine))).join("");
  const questions = merged.flatMap((part, index) => {
    if (typeof part === "string") return [];
    const around = { before: textOf(merged.slice(0, index)), after: textOf(merged.slice(index + 1)) };
    return question(part, `conflict-${index}`, around, (text) => chosen.set(part, text));
  });
  if (questions.length === 0) return textOf(merged);

  const lead = `It was changed in ${counted(questions.length, "place")} that you have changed too. Choose what stays. All other changes, yours and those on disk, are kept.`;
  const answer = await askInDialog(
    `${name} has changed on disk`,
    [make("p", {}, lead), ...questions],
    [{ label: "Merge and save", className: "primary" }],
  );
  return answer && textOf(merged);
}

function question(
  conflict: Conflict,
  name: string,
  { before, after }: { before: string; after: string },
  choose: (text: string) => void,
): HTMLElement {
  const hasOwnLine = (conflict.mine || conflict.theirs).startsWith("\n");
  const start = hasOwnLine ? "" : before.slice(before.lastIndexOf("\n") + 1).trimStart();
  const end = conflict.mine.endsWith("\n") ? "" : (after.split("\n", 1)[0] ?? "");
  const choices = (["mine", "theirs"] as const).map((side): HTMLElement => {
    const text = conflict[side];
    const shown = text ? make("mark", {}, text.replace(/^\n+|\n$/g, "")) : make("em", {}, "(removed)");
    const radio = Object.assign(document.createElement("input"), { type: "radio", name, required: true });
    radio.onchange = () => choose(text);
    return make("label", {}, radio, make("strong", {}, SIDES[side]), make("code", {}, start, shown, end));
  });
  const line = before.split("\n").length + Number(hasOwnLine);
  const feed = before.lastIndexOf("<feed ") > before.lastIndexOf("</feed>") && looseFeeds(before).at(-1)?.id;
  const place = feed ? `Line ${line}, in "${feed}"` : `Line ${line}`;
  return make("fieldset", {}, make("legend", { className: "note" }, place), ...choices);
}
