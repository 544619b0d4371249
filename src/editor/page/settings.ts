/** A feed's title, id, schedule and rules, for those who leave the XML alone. */
import type { Settings } from "../protocol.ts";
import { button, byId, fill, make, offer } from "./dom.ts";
import type { Act } from "./questions.ts";

export const SCHEDULES = new Map([
  ["*/15 * * * *", "Every 15 minutes"],
  ["*/30 * * * *", "Every 30 minutes"],
  ["0 * * * *", "Every hour"],
  ["0 */3 * * *", "Every 3 hours"],
  ["0 7,19 * * *", "At 7:00 and 19:00"],
  ["0 7 * * *", "Daily at 7:00"],
  ["0 7 * * 1-5", "Weekdays at 7:00"],
  ["0 7 * * 1", "Mondays at 7:00"],
]);
const LABELS: Record<string, string> = { exclude: "Excludes", keyword: "Highlights", not: "Leaves out" };

export function showSettings(settings: Settings | undefined, act: Act): void {
  byId("settings").hidden = byId("schedule").hidden = !settings;
  if (!settings) return;
  for (const name of ["title", "id"] as const) {
    const input = byId<"input">(`feed-${name}`);
    if (document.activeElement !== input) input.value = settings[name];
    input.onchange = () => act({ kind: "set", name, value: input.value });
  }
  const labelOf = (line: string) => SCHEDULES.get(line) ?? line;
  const lines = [...new Set(["", ...SCHEDULES.keys(), settings.schedule])];
  const labels = lines.map((line) => labelOf(line) || `${labelOf(settings.defaultSchedule)} (default)`);
  const setSchedule = (index: number) => act({ kind: "set", name: "schedule", value: lines[index] ?? "" });
  offer("schedule", labels, lines.indexOf(settings.schedule), setSchedule);
  const rules = settings.rules.map(({ kind, words, at }) => {
    const said = `${LABELS[kind]} “${words}”`;
    const remove = button("×", () => act({ kind: "remove", at }), "quiet", `Remove: ${said}`);
    return make("span", { className: "rule", dir: "auto" }, said, remove);
  });
  fill(byId("rules"), ...rules);
}
