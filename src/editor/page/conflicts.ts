import type { Merged } from "../files/three-way.ts";
import { askInDialog } from "./dialog.ts";
import { counted, make } from "./dom.ts";

/** The merged text, once the user has chosen a side in each conflict. There is none if they cancel. */
export async function resolveConflicts(file: string, merged: Merged): Promise<string | undefined> {
  const chosen = merged.map((part) => (typeof part === "string" ? part : part.mine));
  const questions = merged.flatMap((part, index) => {
    if (typeof part === "string") return [];
    const choice = (label: string, text: string): HTMLElement => {
      const radio = make("input", { type: "radio", name: `conflict-${index}`, required: true });
      radio.onchange = () => chosen.splice(index, 1, text);
      const shown = text ? make("mark", {}, text.trimEnd()) : make("em", {}, "(removed)");
      return make("label", {}, radio, make("strong", {}, label), make("code", {}, shown));
    };
    const place = make("legend", { className: "note" }, `Line ${chosen.slice(0, index).join("").split("\n").length}`);
    return make("fieldset", {}, place, choice("Yours", part.mine), choice("On disk", part.theirs));
  });
  if (questions.length === 0) return chosen.join("");

  const lead = `It was changed in ${counted(questions.length, "place")} that you have changed too. Choose what stays. All other changes, yours and those on disk, are kept.`;
  const save = { label: "Merge and save", className: "primary" };
  const answer = await askInDialog(`${file} has changed on disk`, [make("p", {}, lead), ...questions], [save]);
  return answer && chosen.join("");
}
