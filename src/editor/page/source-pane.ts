import { HOUR, MINUTE } from "../../base/time.ts";
import type { Span } from "../../model/index.ts";
import type { Correction, Target } from "../../model/inspection.ts";
import { type Items, isWithin, type Matches, type SampleInfo, type Trial, type View } from "../protocol.ts";
import { ask } from "./api.ts";
import { button, byId, counted, duration, fill, make, switchOf } from "./dom.ts";
import { FrameView } from "./frame-view.ts";
import { closeMenu, entry } from "./menu.ts";
import { complain, tell } from "./notice.ts";
import type { Pick, PickEvents } from "./pick.ts";
import { type Act, askAboutPart, askAboutWords, CORRECTIONS, IGNORE } from "./questions.ts";
import { TextView } from "./text-view.ts";
import { isFolded } from "./xml-pane.ts";

export class SourcePane {
  sample: SampleInfo | undefined;
  readonly #pointing: PickEvents = {
    onPick: (pick) => this.#pick(pick),
    onSelect: (words, point) => askAboutWords(words, this.act, point),
  };
  readonly #frame = new FrameView(this.#pointing);
  readonly #text = new TextView();
  #feed: string | undefined;
  #patterns: Matches[] = [];
  /** The pattern whose matches are highlighted. */
  #chosen: Matches | undefined;
  #view: View | undefined;
  #mode = "page";

  constructor(readonly act: Act) {
    switchOf(byId("views"), (mode) => {
      this.#mode = mode;
      this.draw();
    })("page");
    setInterval(() => this.#showAge(), MINUTE / 4);
  }

  /** While the XML has a mistake, what was there for this feed stays. */
  show({ feed, sample, result, obstacle }: Trial, cursor: number): void {
    const isOther = sample ? sample.id !== this.sample?.id : obstacle || feed !== this.#feed;
    if (isOther) this.clear();
    const fetchButton = obstacle?.needsFetch && button("Fetch", () => byId("fetch").click(), "primary");
    this.cover(
      obstacle?.message ?? (!(sample ?? this.sample) && "The source appears once the XML is mended."),
      fetchButton,
    );
    if (!sample) return;
    this.#feed = feed;
    this.sample = sample;
    this.#patterns = result?.patterns ?? [];
    if (isOther) this.#load(sample).catch(complain);
    this.#showAge();
    this.#showLists();
    this.markAt(cursor);
  }

  cover(message: string | false, action?: HTMLElement | false): void {
    fill(byId("obstacle"), make("p", {}, message), action).hidden = !message;
  }

  /** Leaves nothing of the source, so that it cannot pass for another feed's. */
  clear(): void {
    closeMenu();
    this.sample = this.#view = this.#chosen = undefined;
    this.#patterns = [];
    this.#frame.clear();
    this.#text.show("");
    this.#showAge();
    this.draw();
  }

  /** Corrects the items of the pattern, or else those that the feed ends up with. */
  correct(correction: Correction, target: Target, pattern = this.#items): void {
    this.act({ kind: "correct", correction, target, ...itemsOf(pattern) });
  }

  get #items(): Matches | undefined {
    return this.#patterns.findLast(({ kind, count }) => (kind === "item" || kind === "watch") && count > 0);
  }

  /** Highlights what the pattern at the cursor matches, or else the items. While the XML is hidden, so is its cursor. */
  markAt(cursor: number): void {
    const atCursor = isFolded() ? undefined : this.#patterns.findLast(({ element }) => isWithin(cursor, element));
    const chosen = atCursor ?? this.#items;
    if (chosen === this.#chosen) return;
    this.#chosen = chosen;
    closeMenu();
    this.draw();
  }

  draw(): void {
    const [view, chosen] = [this.#view, this.#chosen];
    const isPage = !!view?.frame && this.#mode !== "text";
    byId("views").hidden = !view?.frame;
    byId("frame").hidden = !isPage;
    byId("text").hidden = isPage || !view;
    fill(byId("matches"), chosen && `${counted(chosen.count, "match", "matches")} of ${chosen.label}`);
    fill(byId("hint"), (isPage || (view && this.#isTextMail)) && "Click to correct, or use arrows and Enter");
    this.#showLists();
    const matches = chosen?.spans.filter((spans) => !this.#isWhole(spans)) ?? [];
    if (isPage) this.#frame.mark(matches, this.#mode === "plain");
    else this.#text.mark(matches);
  }

  get #isTextMail(): boolean {
    return this.sample?.kind === "text" && this.sample.isMail;
  }

  async #load({ id }: SampleInfo): Promise<void> {
    const view = await ask("view", { sample: id });
    if (this.sample?.id !== id) return;
    this.#text.show(view.text, this.#isTextMail ? this.#pointing : undefined);
    if (view.problem) tell("bad", view.problem);
    if (view.frame) await this.#frame.show(view.frame, view.text);
    if (this.sample?.id !== id) return;
    this.#view = view;
    this.draw();
  }

  #showAge(): void {
    const age = this.sample ? Date.now() - this.sample.fetched : 0;
    const ago = age < MINUTE ? "just now" : `${duration(age)} ago`;
    fill(byId("age"), this.sample && `Fetched ${ago}`).classList.toggle("old", age >= HOUR);
  }

  /** The buttons that step through the page's detected lists, from the one that the feed takes. */
  #showLists(): void {
    const { lists = [], hasMain = false } = this.#view?.lists ?? {};
    const selectors = this.#patterns.filter(({ kind }) => kind === "item").map(({ selector }) => selector);
    const index = hasMain && selectors.includes(undefined) ? 0 : lists.findIndex(({ css }) => selectors.includes(css));
    byId("lists").hidden = lists.length === 0;
    fill(byId("list"), index < 0 ? counted(lists.length, "list") : `List ${index + 1} of ${lists.length}`);
    byId("previous-list").onclick = () => this.act({ kind: "list", list: lists.at(Math.max(index, 0) - 1) });
    byId("next-list").onclick = () => this.act({ kind: "list", list: lists[(index + 1) % lists.length] });
  }

  /** Only what is in an item can be left out, or be one of its fields. */
  #pick(pick: Pick): void {
    if (!this.sample || !this.#view) return;
    const { at, element } = pick;
    const { isMail } = this.sample;
    const isWatch = this.#patterns.some(({ kind }) => kind === "watch");
    const holdsPick = (spans: Span[]) =>
      !this.#isWhole(spans) && spans.some(({ start, end }) => start <= at && at < end);
    const item = this.#patterns.findLast(({ kind, spans }) => kind === "item" && spans.some(holdsPick));
    const offer = (correction: Correction) =>
      entry(CORRECTIONS[correction], () => this.correct(correction, { at }, item));
    const entries = isWatch
      ? [entry(IGNORE, () => this.act({ kind: "cut", element }))]
      : [item && offer("not"), offer("item"), !isMail && this.#items && offer("only")];
    // A story's HTML is written anew, so the mail's selectors find nothing in it.
    const hasFields = item && element !== undefined && !(isMail && item.matcher === "auto");
    const useAs = hasFields
      ? (name: string) => this.act({ kind: "field", element, name, ...itemsOf(item) })
      : undefined;
    askAboutPart(pick, entries, this.act, useAs);
  }

  #isWhole([span]: Span[]): boolean {
    return span?.start === 0 && span.end === this.#view?.text.length;
  }
}

function itemsOf(pattern: Matches | undefined): Items {
  return { item: pattern?.element?.start, members: pattern?.spans ?? [] };
}
