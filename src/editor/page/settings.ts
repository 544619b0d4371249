/** A feed's title, id and rules, for those who leave the XML alone. */
import type { Settings } from "../protocol.ts";
import { button, byId, fill, make } from "./dom.ts";
import type { Wish } from "./questions.ts";

const LABELS: Record<string, string> = { exclude: "Excludes", keyword: "Highlights", not: "Leaves out" };

export function showSettings(settings: Settings | undefined, wish: Wish): void {
  byId("settings").hidden = !settings;
  if (!settings) return;
  for (const name of ["title", "id"] as const) {
    const input = byId<"input">(`feed-${name}`);
    if (document.activeElement !== input) input.value = settings[name];
    input.onchange = () => wish({ kind: "set", name, value: input.value });
  }
  const rules = settings.rules.map(({ kind, words, at }) => {
    const said = `${LABELS[kind]} “${words}”`;
    const remove = Object.assign(
      button("×", () => wish({ kind: "remove", at }), "quiet"),
      { ariaLabel: `Remove: ${said}` },
    );
    return make("span", { className: "rule", dir: "auto" }, said, remove);
  });
  fill(byId("rules"), ...rules);
}

/** The XML pane stays as it was left, for as long as the editor runs. */
export function offerFolding(): void {
  const fold = (isFolded: boolean) => {
    byId("bench").classList.toggle("folded", isFolded);
    byId("fold").textContent = isFolded ? "Show XML" : "Hide XML";
    localStorage.setItem("folded", String(isFolded));
  };
  fold(localStorage.getItem("folded") === "true");
  byId("fold").onclick = () => fold(!byId("bench").classList.contains("folded"));
}
