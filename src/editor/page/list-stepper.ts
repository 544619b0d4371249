import type { Structure } from "../../model/index.ts";
import type { Lists } from "../../model/inspection.ts";
import { byId, counted, fill } from "./dom.ts";

/** Steps through the lists that were detected on the page. */
export class ListStepper {
  #lists: Structure[] = [];
  #hasMain = false;
  /** The one that the XML's item finds, or -1. */
  #index = -1;

  constructor(readonly choose: (list: Structure) => void) {
    byId("previous-list").onclick = () => this.#step(-1);
    byId("next-list").onclick = () => this.#step(1);
  }

  offer({ lists = [], hasMain = false }: Partial<Lists>): void {
    this.#lists = lists;
    this.#hasMain = hasMain;
    byId("lists").hidden = lists.length === 0;
  }

  /** `selectors` are those of the feed's items; `undefined` stands for detection. */
  follow(selectors: (string | undefined)[]): void {
    const isDetected = this.#hasMain && selectors.includes(undefined);
    this.#index = isDetected ? 0 : this.#lists.findIndex(({ css }) => selectors.includes(css));
    const { length } = this.#lists;
    fill(byId("list"), this.#index < 0 ? counted(length, "list") : `List ${this.#index + 1} of ${length}`);
  }

  #step(by: number): void {
    // From none of the lists, forward leads to the first and back to the last.
    const next = this.#index < 0 ? Math.min(by, 0) : this.#index + by;
    const list = this.#lists.at(next % this.#lists.length);
    if (list) this.choose(list);
  }
}
