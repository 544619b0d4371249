import { attributeIn, looseFeeds, tagsIn } from "../../definition/loose.ts";
import { startTagOf } from "../../definition/start-tag.ts";
import type { Change } from "../protocol.ts";
import { byId, fill } from "./dom.ts";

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

/** The header's choice of a feed's `schedule`. */
export class ScheduleMenu {
  readonly #select = document.createElement("select");
  #feed: string | undefined;

  constructor(readonly xml: { readonly doc: object; apply(changes: Change[]): void }) {
    Object.assign(this.#select, { id: "schedule", ariaLabel: "Schedule", title: "Schedule", hidden: true });
    byId("undo").before(this.#select);
    this.#select.onchange = () => this.#write(this.#select.value);
  }

  show(id: string | undefined): void {
    this.#feed = id;
    const text = String(this.xml.doc);
    const feed = this.#feedIn(text);
    this.#select.hidden = !feed;
    if (!feed) return;
    const root = tagsIn(text.slice(0, feed.tag.start)).find(({ name }) => name === "feeds");
    const [own = "", inherited] = [feed.tag, root].map(
      (tag) => tag && attributeIn(text, tag, "schedule")?.value.trim(),
    );
    const isMail = feed.sources[0]?.startsWith("mail") && !feed.sources.some((source) => source.startsWith("web"));
    const usual = inherited ? (SCHEDULES.get(inherited) ?? inherited) : isMail ? "Every 10 minutes" : "Hourly";
    const choices = new Map([["", `${usual} (default)`], ...SCHEDULES]);
    if (!choices.has(own)) choices.set(own, own);
    const options = [...choices].map(([line, label]) => new Option(label, line));
    // Filling it anew would close it, if it is open.
    if (options.map(({ text }) => text).join("") !== this.#select.textContent) fill(this.#select, ...options);
    this.#select.value = own;
  }

  #feedIn(text: string) {
    return looseFeeds(text).find(({ id }) => id === this.#feed);
  }

  #write(line: string): void {
    const text = String(this.xml.doc);
    const tag = this.#feedIn(text)?.tag;
    if (!tag) return;
    const old = attributeIn(text, tag, "schedule");
    const insert = `schedule="${line}"`;
    if (old) this.xml.apply([line ? { from: old.from, to: old.to, insert } : { from: old.space, to: old.to }]);
    else if (line) this.xml.apply([{ from: startTagOf(text, tag).end, insert: ` ${insert}` }]);
  }
}
