import { messageOf } from "../../base/errors.ts";
import type { Overview } from "../files/protocol.ts";
import { ask } from "./api.ts";
import { askInDialog } from "./dialog.ts";
import { button, counted, fill, make } from "./dom.ts";
import { type FeedRow, feedRow, isOverdue, stateOf, TONES } from "./feed-row.ts";

/** How many rows are added at a time. */
const STEP = 100;
const FEW = 8;

/** The table's feeds, those in trouble first. */
export function feedList(first: Overview): HTMLElement {
  const filter = document.createElement("input");
  Object.assign(filter, { type: "search", placeholder: "Find a feed", ariaLabel: "Find a feed" });
  const heading = make("h2", { tabIndex: -1 }, "Your feeds");
  const summary = make("span", { className: "note", role: "status" });
  const said = make("p", { role: "status", hidden: true });
  const [troubles, others] = [make("div", {}), make("p", { className: "note others" })];
  const list = make("ul", { className: "list" });
  const more = button("Show more", () => {
    const next = most;
    most += STEP;
    draw();
    list.children[next]?.querySelector("a")?.focus();
  });
  let rows: FeedRow[] = [];
  let most = STEP;

  function draw(): void {
    const words = filter.value.toLowerCase().split(/\s+/);
    const found = rows.filter((row) => {
      const text = `${row.id} ${row.about} ${row.file} ${stateOf(row).label}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const inTrouble = rows.filter((row) => stateOf(row).tone !== "good").length;
    const all = counted(rows.length, "feed");
    fill(
      summary,
      filter.value
        ? `${found.length.toLocaleString("en")} of ${all}`
        : all + (inTrouble > 0 ? `, ${inTrouble} in trouble` : ""),
    );
    const shown = found.slice(0, most).map((row, index) => feedRow(row, () => remove(row, index)));
    fill(list, ...shown).hidden = found.length === 0;
    more.hidden = found.length <= most;
  }

  function show({ files }: Overview): void {
    const rank = (row: FeedRow) => TONES.indexOf(stateOf(row).tone);
    rows = files.flatMap(({ name, feeds }) => feeds.map((feed) => ({ ...feed, file: name })));
    rows.sort((a, b) => rank(a) - rank(b));
    filter.hidden = rows.length <= FEW && !filter.value;
    const faulty = files.filter(({ mistakes }) => mistakes > 0);
    fill(
      troubles,
      ...faulty.map(({ name, mistakes }) =>
        make("p", { className: "problem" }, fileLink(name), ` has ${counted(mistakes, "mistake")}.`),
      ),
      rows.some(isOverdue) &&
        make(
          "p",
          { className: "problem mild" },
          "Runs are overdue. Feeds are refreshed and served only while ",
          make("code", {}, "infoscraper start"),
          " runs.",
        ),
    );
    const empty = files.filter(({ feeds, mistakes }) => feeds.length + mistakes === 0);
    fill(others, "Files without feeds:", ...empty.map(({ name }) => fileLink(name))).hidden = empty.length === 0;
    draw();
  }

  async function remove(row: FeedRow, index: number): Promise<void> {
    if (!(await confirmDeletion(row))) return;
    try {
      show(await ask("delete", { name: row.file, feed: row.id }));
      Object.assign(fill(said, `Deleted "${row.id}".`), { className: "problem mild", hidden: false });
      ((list.children[index] ?? list.lastElementChild)?.querySelector("a") ?? heading).focus();
    } catch (error) {
      await askInDialog(`"${row.id}" was not deleted`, [make("p", {}, messageOf(error))], []);
    }
  }

  filter.oninput = () => {
    most = STEP;
    draw();
  };
  show(first);
  return make(
    "section",
    { id: "feeds" },
    make("header", {}, heading, summary, filter),
    said,
    troubles,
    list,
    more,
    others,
  );
}

function fileLink(name: string): HTMLElement {
  return make("a", { href: `?${new URLSearchParams({ file: name })}` }, name);
}

function confirmDeletion({ id, file, health }: FeedRow): Promise<unknown> {
  const stored = make(
    "p",
    {},
    "Its items stay stored until you run ",
    make("code", {}, `infoscraper reset ${id}`),
    ".",
  );
  return askInDialog(
    `Delete "${id}"?`,
    [
      make("p", {}, `Its definition is removed from ${file}, and its address no longer works.`),
      Boolean(health?.items) && stored,
    ],
    [{ label: "Delete", className: "danger" }],
  );
}
