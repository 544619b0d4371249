import type { Span } from "../../model/index.ts";
import type { Correction, Lists, Target } from "../../model/inspection.ts";
import type { Items, Matches, Specimen, Trial, View } from "../protocol.ts";
import { showAge } from "./age.ts";
import { ask } from "./api.ts";
import { button, byId, counted, fill, make, switchOf } from "./dom.ts";
import { FrameView } from "./frame-view.ts";
import { ListStepper } from "./list-stepper.ts";
import { closeMenu, entry, openMenu } from "./menu.ts";
import { complain, mention, tell } from "./notice.ts";
import type { Pick, PickEvents } from "./pick.ts";
import { askAboutPart, askAboutWords, IGNORE, type Wish } from "./questions.ts";
import { TextView } from "./text-view.ts";

const LONGEST_WAIT = 10_000;

export class SourcePane {
  readonly #text = new TextView();
  readonly #pointing: PickEvents = {
    onPick: (pick) => this.#pick(pick),
    onSelect: (words, point) => askAboutWords(words, this.events.onWish, point),
  };
  readonly #frame = new FrameView(this.#pointing);
  readonly #lists = new ListStepper((list) => this.events.onWish({ kind: "list", list }));
  #feed: string | undefined;
  #sample: Specimen | undefined;
  #patterns: Matches[] = [];
  #view: View | undefined;
  #mode = "page";
  #chosen: Matches | undefined;
  /** The first source has been looked at, or cannot be. */
  #onLoaded = () => {};
  readonly #loaded = new Promise<void>((resolve) => {
    this.#onLoaded = resolve;
  });

  /** `isNew`: the feed has no patterns yet, and begins with the page's main list. */
  constructor(
    readonly events: { onWish: Wish; onFetch(): void },
    private isNew: boolean,
  ) {
    byId("fetch").onclick = events.onFetch;
    switchOf(byId("views"), (mode) => {
      this.#mode = mode;
      this.draw();
    })("page");
  }

  /** While the XML has a mistake, what was there for this feed stays. */
  show({ feed, sample, result, obstacle }: Trial, cursor: number): void {
    const fetchButton = obstacle?.needsFetch && button("Fetch", this.events.onFetch, "primary");
    if (!sample && (obstacle || feed !== this.#feed)) this.clear();
    const isKnown = sample ?? this.#sample;
    this.cover(obstacle?.message ?? (!isKnown && "The source appears once the XML is mended."), fetchButton);
    if (!sample) this.#onLoaded();
    if (!sample) return;
    const isOther = sample.id !== this.#sample?.id;
    if (isOther) this.clear();
    this.#feed = feed;
    this.#sample = sample;
    showAge(sample.fetched);
    this.#patterns = result?.patterns ?? [];
    if (isOther) this.#load(sample).catch(complain).finally(this.#onLoaded);
    this.#followItems();
    this.markAt(cursor);
  }

  /** Waits a little for a new feed's first pattern. After that none is written unasked. */
  async finishBeginning(): Promise<void> {
    if (this.isNew) await Promise.race([this.#loaded, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT))]);
    this.isNew = false;
  }

  cover(message: string | false, action?: HTMLElement | false): void {
    fill(byId("obstacle"), make("p", {}, message), action).hidden = !message;
  }

  /** Leaves nothing of the source, so that it cannot pass for another feed's. */
  clear(): void {
    this.#sample = this.#view = this.#chosen = undefined;
    this.#patterns = [];
    this.#frame.clear();
    this.#text.show("");
    this.#lists.offer({});
    showAge(undefined);
    fill(byId("matches"));
    this.draw();
  }

  /** Corrects the items of the pattern, or else those that the feed ends up with. */
  correct(correction: Correction, target: Target, pattern = this.#items): void {
    const sample = this.#sample?.id;
    if (sample) this.events.onWish({ kind: "correct", sample, correction, target, ...itemsOf(pattern) });
  }

  get #items(): Matches | undefined {
    return this.#patterns.findLast(({ kind, count }) => (kind === "item" || kind === "watch") && count > 0);
  }

  /** Highlights what the pattern at the cursor matches, or else the items. */
  markAt(cursor: number): void {
    const here = this.#patterns.findLast(({ element }) => element && element.start <= cursor && cursor <= element.end);
    const chosen = here ?? this.#items;
    if (chosen === this.#chosen) return;
    this.#chosen = chosen;
    fill(byId("matches"), chosen && `${counted(chosen.count, "match", "matches")} of ${chosen.label}`);
    this.draw();
  }

  draw(): void {
    const isPage = this.#view?.frame !== undefined && this.#mode !== "text";
    closeMenu();
    byId("views").hidden = this.#view?.frame === undefined;
    byId("frame").hidden = !isPage;
    byId("text").hidden = isPage || !this.#view;
    const isPointable = isPage || (this.#sample?.isMail && this.#view?.kind === "text");
    fill(byId("hint"), isPointable && "Click to correct, or use arrows and Enter");
    this.#frame.setPlain(this.#mode === "plain");
    const matches = this.#chosen?.spans.filter((spans) => !this.#isWhole(spans)) ?? [];
    (isPage ? this.#frame : this.#text).mark(matches);
  }

  async #load({ id: sample, isMail, mayRender }: Specimen): Promise<void> {
    const isStale = () => this.#sample?.id !== sample;
    const view = await ask("view", { sample });
    if (isStale()) return;
    this.#text.show(view.text, isMail && view.kind === "text" ? this.#pointing : undefined);
    if (view.problem) tell("bad", view.problem);
    if (view.frame) await this.#frame.show(view.frame, view.text);
    if (isStale()) return;
    this.#view = view;
    this.draw();
    if (!view.frame || isMail) return;

    const found = await ask("lists", { sample });
    if (isStale()) return;
    this.#lists.offer(found);
    this.#followItems();
    if (this.isNew && !this.#patterns.some(({ element }) => element)) this.#begin(found, mayRender);
  }

  #begin(found: Lists, mayRender: boolean): void {
    const [list] = found.hasMain ? found.lists : [];
    const render = mayRender && button("Read it in Chromium", () => this.events.onWish({ kind: "render" }));
    this.isNew = !list && !found.isProduct;
    if (found.isProduct) {
      this.events.onWish({ kind: "watch" });
      mention("This is a product's page, so its price and stock are watched. For a list on it, press List.");
      return;
    }
    if (list) this.events.onWish({ kind: "list", list });
    if (found.feeds.length > 0) mention(`The site already has a feed: ${found.feeds.join(", ")}`);
    if (list) return;
    const watch = button("Watch it for changes", () => this.events.onWish({ kind: "watch" }));
    mention(
      "No list stands out. Click an item if you see one. ",
      watch,
      render && " If it needs its scripts: ",
      render,
    );
  }

  #followItems(): void {
    const items = this.#patterns.filter(({ kind }) => kind === "item");
    this.#lists.follow(items.map(({ selector }) => selector));
  }

  /** Only what is in an item can be left out, or be one of its fields. */
  #pick({ at, element, words, point }: Pick): void {
    if (!this.#sample || !this.#view) return;
    const { id: sample, isMail } = this.#sample;
    const { onWish } = this.events;
    if (this.#patterns.some(({ kind }) => kind === "watch")) {
      const rules = words && entry("Exclude or highlight words…", () => askAboutWords(words, onWish));
      openMenu(
        words.slice(0, 200) || "This part",
        [entry(IGNORE, () => onWish({ kind: "cut", sample, element })), rules],
        point,
      );
      return;
    }
    const holdsPick = (spans: Span[]) =>
      !this.#isWhole(spans) && spans.some(({ start, end }) => start <= at && at < end);
    const item = this.#patterns.findLast(({ kind, spans }) => kind === "item" && spans.some(holdsPick));
    const corrections: Correction[] = item ? ["not", "item"] : ["item"];
    if (!isMail && this.#items) corrections.push("only");
    // A story is written anew, so the mail's selectors find nothing in it.
    const hasFields = item && element !== undefined && !(isMail && item.matcher === "auto");
    const useAs = hasFields
      ? (name: string) => onWish({ kind: "field", sample, element, name, ...itemsOf(item) })
      : undefined;
    const correct = (correction: Correction) => this.correct(correction, { at }, item);
    askAboutPart(point, { words, corrections, correct, useAs }, onWish);
  }

  #isWhole([span]: Span[]): boolean {
    return span?.start === 0 && span.end === this.#view?.text.length;
  }
}

function itemsOf(pattern: Matches | undefined): Items {
  return { item: pattern?.element?.start, members: pattern?.spans ?? [] };
}
