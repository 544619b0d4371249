import { buildTable } from "../../src/definition/table.ts";
import { extract } from "../../src/extract/index.ts";
import type { Memory } from "../../src/model/index.ts";
import { toDocument } from "../../src/sources/decode.ts";

type Page = string | (() => string);

/** A watch that has seen the `first` page, with no server or database. A page that is a function is written for each reading. */
export function watcher(first: Page, watch = "<watch/>", { url = "https://example.org/", emptyOk = false } = {}) {
  const text = `<feeds><feed id="f"><web url="https://example.org/"/>${watch}</feed></feeds>`;
  const { patterns } = buildTable([{ name: "f.xml", folder: ".", text }], {}).feeds[0].sources[0];
  const documentOf = (page: Page) => toDocument(Buffer.from(typeof page === "string" ? page : page()), { url });
  let memory: Memory | undefined;

  function read(page: Page) {
    const [document, task] = [
      documentOf(page),
      { patterns, memory, emptyOk, timezone: "UTC", now: Date.now(), secrets: {} },
    ];
    let result = extract(document, task);
    if (result.readAgainIn !== undefined) result = extract(document, { ...task, secondReading: documentOf(page) });
    memory = result.memory ?? memory;
    return result;
  }

  /** The fields of the items that a page brings. */
  function news(page: Page) {
    const { problem, items } = read(page);
    if (problem) throw new Error(problem);
    return items.map(({ fields }) => fields);
  }

  const titles = (page: Page) => news(page).map(({ title }) => title);
  return { firstTitle: titles(first)[0], news, titles, problem: (page: Page) => read(page).problem };
}
