import type { Home } from "../base/home.ts";
import { readTable, savedText } from "../definition/folder.ts";
import { offsetsIn, withPlainLineEnds } from "../definition/lines.ts";
import { Memory } from "../definition/memory.ts";
import type { Table } from "../model/index.ts";
import { feedsIn, focusOf, withoutPatterns } from "./draft.ts";
import type { Draft } from "./files/protocol.ts";

/** Reads the table with a draft in it. A keystroke may take three readings, and each is most like the last of its kind. */
export class Drafts {
  readonly #whole = new Memory();
  readonly #bare = new Memory();
  readonly #saved = new Memory();
  #lastSaved = { text: "", bare: "" };

  constructor(readonly home: Home) {}

  /** The table, and the feed and source that are being worked on. `whole` is the feed if it has no mistake. */
  read(draft: Draft) {
    const table = readTable(this.home, draft, this.#whole);
    const file = `config/${draft.name}`;
    const offsetOf = offsetsIn(draft.text);
    const root = this.#whole.parse(draft.text, file);
    const elements = feedsIn(draft.text, root);
    const { element, source: number } = focusOf(elements, draft);
    const feedIn = ({ feeds }: Table) =>
      feeds.find(
        ({ id, place }) => place.file === file && offsetOf(place) === element?.start && id === element.attributes.id,
      );
    const whole = feedIn(table);
    // It takes the source to mend a pattern, so a feed with a mistake is read again without its patterns.
    const bare = whole || !element ? table : readTable(this.home, withoutPatterns(draft, root), this.#bare);
    const feed = feedIn(bare);
    return { table, bare, file, offsetOf, elements, element, whole, feed, source: feed?.sources[number] };
  }

  /** The table as it is saved, but for the patterns of this file. There is none until the file is saved. */
  saved(name: string): Table | undefined {
    const saved = savedText(this.home, name);
    if (saved === undefined) return undefined;
    const text = withPlainLineEnds(saved);
    if (text !== this.#lastSaved.text) this.#lastSaved = { text, bare: withoutPatterns({ name, text }).text };
    return readTable(this.home, { name, text: this.#lastSaved.bare }, this.#saved);
  }
}
