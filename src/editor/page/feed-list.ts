/** The start screen's list of feeds, with those in trouble first. */
import { messageOf } from "../../base/errors.ts";
import { MINUTE } from "../../base/time.ts";
import type { Health } from "../../model/index.ts";
import type { ListedFeed } from "../protocol.ts";
import { type Answer, ask } from "./api.ts";
import { askInDialog } from "./dialog.ts";
import {
  button,
  byId,
  type Content,
  code,
  counted,
  duration,
  fill,
  make,
  outsideLink,
  problem,
  screenOf,
} from "./dom.ts";
import { copyButton } from "./notice.ts";

/** How many rows are added at a time. */
const STEP = 100;
/** The worst first. */
const TONES = ["bad", "warning", "good", "new"] as const;

type State = { tone: (typeof TONES)[number]; label: string; detail?: string | null };
type Row = ListedFeed & State;

export function showFeeds({ files }: Answer<"overview">): void {
  const rows = files.flatMap(({ feeds }) => feeds.map((feed) => ({ ...feed, ...stateOf(feed) })));
  rows.sort((a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone));
  const fileLink = (file: string) => make("a", { href: screenOf({ file }) }, file);
  // A running daemon would have seen to it by now.
  const isOverdue = rows.some(({ health }) => health?.nextRun && health.nextRun < Date.now() - 10 * MINUTE);
  const overdue = ["Runs are overdue. Feeds are refreshed and served only while ", code("infoscraper start"), " runs."];
  fill(
    byId("troubles"),
    ...files.map(
      ({ name, mistakes }) => mistakes > 0 && problem(fileLink(name), ` has ${counted(mistakes, "mistake")}.`),
    ),
    isOverdue && make("p", { className: "problem mild" }, ...overdue),
  );
  const empty = files.filter(({ feeds, mistakes }) => feeds.length + mistakes === 0).map(({ name }) => fileLink(name));
  fill(byId("empty-files"), "Files without feeds:", ...empty).hidden = empty.length === 0;
  byId("feeds").hidden = files.length === 0;
  byId("find").oninput = () => draw(rows, STEP);
  draw(rows, Math.max(STEP, byId("feed-list").children.length));
}

function draw(rows: Row[], most: number): void {
  const sought = byId<"input">("find").value.toLowerCase();
  const found = rows.filter(({ id, about, file, label }) =>
    sought.split(/\s+/).every((word) => `${id} ${about} ${file} ${label}`.toLowerCase().includes(word)),
  );
  const inTrouble = found.filter(({ tone }) => tone === "bad" || tone === "warning").length;
  const share = sought && `${found.length.toLocaleString("en")} of `;
  fill(byId("summary"), share, counted(rows.length, "feed"), inTrouble > 0 && `, ${inTrouble} in trouble`);
  fill(byId("feed-list"), ...found.slice(0, most).map(rowOf)).hidden = found.length === 0;
  byId("more").hidden = found.length <= most;
  byId("more").onclick = () => {
    draw(rows, most + STEP);
    byId("feed-list").children[most]?.querySelector("a")?.focus();
  };
}

function stateOf({ health, isStandIn }: ListedFeed): State {
  if (!health) return { tone: "bad", label: "Not running", detail: "A mistake in a config file affects it." };
  const { error, failingSince, hint, lastRun, items } = health;
  const since = failingSince ? ` for ${duration(Date.now() - failingSince)}` : "";
  if (error) return { tone: "bad", label: `Failing${since}`, detail: error };
  if (isStandIn) return { tone: "warning", label: "Has a mistake", detail: "It runs on its last good definition." };
  if (hint || (lastRun && items === 0)) return { tone: "warning", label: "No items", detail: hint };
  return lastRun ? { tone: "good", label: "Working" } : { tone: "new", label: "Not run yet" };
}

function rowOf(row: Row): HTMLElement {
  const { id, about, file, health, tone, label, detail } = row;
  const name = [make("strong", {}, id || "(no id)"), make("span", { className: "note", dir: "auto" }, about)];
  const state = make("span", { className: `state ${tone}` }, label);
  return make(
    "li",
    { className: "feed" },
    make("a", { href: screenOf({ file, feed: id }), className: "name", title: `Edit it, in ${file}` }, ...name),
    button("Delete", () => askToDelete(row), "quiet delete", `Delete ${id}`),
    make("p", { className: "facts note" }, state, ...(health?.lastRun ? factsOf(health) : [])),
    !!detail && make("p", { className: "detail" }, detail),
    health?.isPublished &&
      make("p", { className: "address" }, outsideLink(health.url), copyButton(health.url, "quiet")),
  );
}

function factsOf({ lastNew, nextRun, items }: Health): Content[] {
  const now = Date.now();
  const timed = (time: number, text: string) => make("span", { title: new Date(time).toLocaleString() }, text);
  return [
    items > 0 && make("span", {}, counted(items, "item")),
    lastNew !== null && timed(lastNew, `Last new item ${duration(now - lastNew)} ago`),
    timed(nextRun ?? now, nextRun && nextRun > now ? `Next run in ${duration(nextRun - now)}` : "Next run is due"),
  ];
}

async function askToDelete({ id, file, health }: ListedFeed): Promise<void> {
  const effects = [
    make("p", {}, `Its definition is removed from ${file}, and its address no longer works.`),
    !!health?.items && make("p", {}, "Its items stay stored until you run ", code(`infoscraper reset ${id}`), "."),
  ];
  if (!(await askInDialog(`Delete "${id}"?`, effects, [{ label: "Delete", className: "danger" }]))) return;
  try {
    await ask("delete", { file, id });
    showFeeds(await ask("overview", {}));
    byId("your-feeds").focus({ preventScroll: true });
  } catch (error) {
    await askInDialog(`"${id}" was not deleted`, [make("p", {}, messageOf(error))], []);
  }
}
