import type { Span } from "../../model/index.ts";
import type { Lists } from "../../model/inspection.ts";
import type { Click, Matches, Specimen, Trial, View } from "../protocol.ts";
import { ask } from "./api.ts";
import { button, byId, counted, fill, make, switchOf } from "./dom.ts";
import { askForField, askToReplace, closeMenu } from "./field-menu.ts";
import { FrameView, type Pick } from "./frame-view.ts";
import { ListStepper } from "./list-stepper.ts";
import { complain, mention, tell } from "./notice.ts";
import { TextView } from "./text-view.ts";

export class SourcePane {
  readonly #text = new TextView();
  readonly #frame = new FrameView({ onPick: (pick) => this.#pick(pick), onScroll: closeMenu });
  readonly #lists = new ListStepper((list) => this.events.onWish({ kind: "list", list }));
  #feed: string | undefined;
  #sample: string | undefined;
  #patterns: Matches[] = [];
  #view: View | undefined;
  #mode = "page";
  #chosen: Matches | undefined;
  #clicked = { x: 0, y: 0 };

  /** `isNew`: the feed has no patterns yet, and begins with the page's main list. */
  constructor(
    readonly events: { onWish(click: Click): void; onFetch(): void },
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
    const isKnown = sample || (this.#sample && feed === this.#feed);
    this.cover(obstacle?.message ?? (!isKnown && "The source appears once the XML is mended."), fetchButton);
    if (!sample) return;
    const isOther = sample.id !== this.#sample;
    this.#feed = feed;
    this.#sample = sample.id;
    this.#patterns = result?.patterns ?? [];
    if (isOther) this.#load(sample).catch(complain);
    this.#followItems();
    this.markAt(cursor);
  }

  cover(message: string | false, action?: HTMLElement | false): void {
    fill(byId("obstacle"), make("p", {}, message), action).hidden = !message;
  }

  confirm(click: Click, replaced: string, replace: () => void): void {
    askToReplace(click.kind === "list" || click.kind === "watch" ? { x: 0, y: 0 } : this.#clicked, replaced, replace);
  }

  /** Highlights what the pattern at the cursor matches, or else the items. */
  markAt(cursor: number): void {
    const patterns = this.#patterns;
    const here = patterns.findLast(({ element }) => element && element.start <= cursor && cursor <= element.end);
    const chosen = here ?? patterns.findLast(({ kind, count }) => (kind === "item" || kind === "watch") && count > 0);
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
    byId("text").hidden = isPage;
    fill(byId("hint"), isPage && "Click an item, then its parts");
    this.#frame.setPlain(this.#mode === "plain");
    const matches = this.#chosen?.spans.filter((spans) => !this.#isWhole(spans)) ?? [];
    (isPage ? this.#frame : this.#text).mark(matches);
  }

  async #load({ id: sample, isMail, mayRender }: Specimen): Promise<void> {
    const isStale = () => this.#sample !== sample;
    this.#view = undefined;
    this.#lists.offer({});
    const view = await ask("view", { sample });
    if (isStale()) return;
    this.#text.show(view.text);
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
    this.isNew = !list;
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

  /** A click outside the items makes items of that thing and its like. Within one, it may be a field. */
  #pick(pick: Pick): void {
    const sample = this.#sample;
    if (!sample) return;
    this.#clicked = pick;
    const holdsPick = (spans: Span[]) =>
      !this.#isWhole(spans) && spans.some(({ start, end }) => start <= pick.start && pick.start < end);
    const item = this.#patterns.findLast(({ kind, spans }) => kind === "item" && spans.some(holdsPick));
    const choose = (name?: string) =>
      this.events.onWish(
        name && item
          ? { kind: "field", sample, element: pick.number, name, item: item.element?.start, members: item.spans }
          : { kind: "item", sample, element: pick.number },
      );
    if (item) askForField(pick, choose);
    else choose();
  }

  #isWhole([span]: Span[]): boolean {
    return span?.start === 0 && span.end === this.#view?.text.length;
  }
}
