import type { Text } from "@codemirror/state";
import {
  type Click,
  type Draft,
  isWithin,
  type Opened,
  type Requests,
  type Result,
  type SampleInfo,
  type Trial,
} from "../protocol.ts";
import { ask } from "./api.ts";
import { byId, make, offer, screenOf, switchOf } from "./dom.ts";
import { clearItems, listenToCards, showItems } from "./items-pane.ts";
import { Latest } from "./latest.ts";
import { entry, openMenu } from "./menu.ts";
import { clearNotice, clearStaleNotice, complain, mention, tell } from "./notice.ts";
import { tellOutcome } from "./outcome.ts";
import type { Act } from "./questions.ts";
import { SavedFile } from "./saving.ts";
import { showSettings } from "./settings.ts";
import { SourcePane } from "./source-pane.ts";
import { XmlPane } from "./xml-pane.ts";

const TYPING_PAUSE = 180;

/** The three panes, kept in step: each change to the XML is tried out, and the answer is shown in all of them. */
export class Workbench {
  readonly #act: Act = (click) => {
    clearNotice();
    this.#inTurn(() => this.#edit(click));
  };
  readonly #xml: XmlPane;
  readonly #file: SavedFile;
  readonly #source = new SourcePane(this.#act);
  readonly #trials = new Latest((isBusy) => byId("bench").setAttribute("aria-busy", String(isBusy)));
  readonly #showPane = switchOf(byId("panes"), (pane) => {
    byId("bench").dataset.pane = pane;
    this.#source.draw();
  });
  /** Clicks and saves take turns, so that each works on the text that the one before it left. */
  #turns: Promise<unknown> = Promise.resolve();
  #focus: { feed?: string; source: number; issue: number } = { source: 0, issue: 0 };
  /** What the next trial is to request. Typing never sets these. */
  #requests: Requests = {};
  #last: { trial: Trial; doc: Text } | undefined;
  /** What is to be said of a click, once the text that it made has been tried. */
  #onTried: ((result: Result | undefined) => void) | undefined;
  #typing: ReturnType<typeof setTimeout> | undefined;

  constructor(opened: Opened) {
    byId("bench").hidden = false;
    this.#xml = new XmlPane(opened, { onEdit: () => this.#edited(), onMove: () => this.#moved() });
    this.#file = new SavedFile(opened, this.#xml, () => this.#try());
    byId("save").onclick = () => this.#save();
    byId("fetch").onclick = () => this.#fetch();
    byId("follow").onclick = () => this.#try({ follow: true });
    document.onkeydown = pressByShortcut;
    listenToCards(this.#act);
    this.#showPane("source");
    if (opened.twin) {
      const link = make("a", { href: screenOf(opened.twin) }, opened.twin.feed);
      tell("warning", "You have a feed of this address already: ", link, ". Saving makes a second one.");
    }
    if (opened.version) this.#try();
    else this.#inTurn(() => this.#begin().finally(() => this.#try()));
  }

  get #draft(): Draft {
    return { name: this.#file.name, text: this.#xml.doc.toString(), cursor: this.#xml.cursor, ...this.#focus };
  }

  /** The last trial, if it is of the text as it is now. */
  get #trial(): Trial | undefined {
    return this.#last?.doc === this.#xml.doc ? this.#last.trial : undefined;
  }

  #inTurn(work: () => unknown): void {
    this.#turns = this.#turns.then(work).catch(complain);
  }

  /** Gives a new feed its first pattern, unless the user has begun to type meanwhile. */
  async #begin(): Promise<void> {
    const { doc } = this.#xml;
    const { changes, remark } = await ask("begin", this.#draft);
    if (doc !== this.#xml.doc) return;
    this.#xml.apply(changes);
    if (remark) mention(remark);
  }

  #save(): void {
    // A title or an id that is being typed is written when its field loses the focus.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    // A double press must not replace the notice of the first save.
    const isRepeat = this.#file.isSaving;
    this.#inTurn(() => (!isRepeat || this.#file.isChanged) && this.#file.save(this.#focus.feed));
  }

  async #edit(click: Click): Promise<void> {
    const [{ doc }, focus, before] = [this.#xml, this.#focus, this.#trial?.result];
    // These clicks name offsets, which must be of this very text.
    if (click.kind === "remove" ? !this.#trial : "members" in click && !before)
      return tell("plain", "The items are not up to date with the XML yet. Click again when they are.");
    const edit = await ask("edit", { ...this.#draft, click, sample: this.#source.sample?.id });
    const apply = () => {
      if (doc !== this.#xml.doc || focus !== this.#focus) return;
      this.#xml.apply(edit.changes);
      this.#onTried = (after) => tellOutcome(click, edit, before, after);
      if (click.kind === "render") this.#fetch();
      else this.#try();
    };
    if (!edit.replaces) return apply();
    // Keeping comes first, so that neither Enter nor a second click loses what was typed.
    openMenu(`This would replace the ${edit.replaces}`, [entry("Keep it", () => {}), entry("Replace it", apply)]);
  }

  #edited(): void {
    this.#file.showState();
    this.#onTried = undefined;
    clearStaleNotice();
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#try(), TYPING_PAUSE);
  }

  /** The cursor chooses the feed, the source of an `<each>`, and the pattern that is highlighted. */
  #moved(): void {
    if (!this.#trial) return;
    const [{ cursor }, { feeds, sources }, { feed = "", source }] = [this.#xml, this.#trial, this.#focus];
    const here = feeds.filter((each) => isWithin(cursor, each) || isWithin(cursor, each.row)).map(({ id }) => id);
    const rows = sources.flatMap(({ row }, number) => (isWithin(cursor, row) ? number : []));
    if (here[0] !== undefined && !here.includes(feed)) this.#turnTo(here[0], 0);
    else if (rows[0] !== undefined && !rows.includes(source)) this.#turnTo(feed, rows[0]);
    else this.#source.markAt(cursor);
  }

  /** The next source may take long to come, or never do, so nothing of the last one stays. */
  #turnTo(feed: string | undefined, source: number, place?: { start: number }): void {
    if (feed !== this.#focus.feed) byId("source").hidden = true;
    byId("sender").hidden = byId("issue").hidden = true;
    this.#focus = { feed, source, issue: 0 };
    // An element's very start may be the end of the one before it.
    if (place) this.#xml.moveTo(place.start + 1, false);
    this.#source.clear();
    this.#source.cover("Fetching…");
    clearStaleNotice();
    clearItems();
    this.#try();
  }

  #fetch(): void {
    this.#source.cover("Fetching…");
    this.#focus.issue = 0;
    this.#try({ fetch: true });
  }

  #try(requests: Requests = {}): void {
    clearTimeout(this.#typing);
    Object.assign(this.#requests, requests);
    this.#trials.run(async (signal) => {
      const [{ doc }, focus, question] = [this.#xml, this.#focus, { ...this.#draft, ...this.#requests }];
      this.#requests = {};
      try {
        const trial = await ask("trial", question, signal);
        if (doc === this.#xml.doc && focus === this.#focus) this.#show(trial, doc);
      } catch (error) {
        if (!signal.aborted) complain(error);
      }
    });
  }

  #show(trial: Trial, doc: Text): void {
    const { feed, feeds, sources, sample, settings, result } = trial;
    this.#last = { trial, doc };
    if (feed !== this.#focus.feed) {
      this.#focus = { feed, source: 0, issue: 0 };
      if (!result) clearItems();
    }
    // While the text is not XML, the last choices stay.
    if (feeds.length > 0) {
      const ids = feeds.map(({ id }) => id);
      offer("feed", ids, ids.indexOf(feed ?? ""), (at) => this.#turnTo(ids[at], 0, feeds[at]?.row ?? feeds[at]));
      showSettings(settings, this.#act);
    }
    if (sources.length > 0) {
      const [labels, { source }] = [sources.map(({ label }) => label), this.#focus];
      offer("source", labels, sources[source] ? source : 0, (at) => this.#turnTo(feed, at, sources[at]?.row));
      this.#offerIssues(sample?.issues ?? []);
    }
    this.#xml.show(trial);
    this.#source.show(trial, this.#xml.cursor);
    const goTo = (line: number) => {
      this.#showPane("xml");
      this.#xml.moveToLine(line);
    };
    showItems(trial, { file: this.#file.name, goTo, act: this.#act, correct: this.#source.correct.bind(this.#source) });
    if (!this.#file.isChanged) this.#file.onTrial(trial);
    this.#onTried?.(result);
    this.#onTried = undefined;
    // The cursor may have gone on to another feed meanwhile.
    this.#moved();
  }

  /** Offers the source's senders, and the issues of the one that is chosen. */
  #offerIssues(issues: SampleInfo["issues"]): void {
    const current = issues[this.#focus.issue] ?? issues[0];
    const senders = [...new Set(issues.map(({ sender }) => sender))].sort((a, b) => a.localeCompare(b));
    const own = issues.filter(({ sender }) => sender === current?.sender);
    const choose = (isIt: (issue: (typeof issues)[number]) => boolean) => {
      this.#focus = { ...this.#focus, issue: issues.findIndex(isIt) };
      clearStaleNotice();
      this.#try();
    };
    const headings = own.map(({ heading }) => heading);
    offer("sender", senders, senders.indexOf(current?.sender ?? ""), (at) =>
      choose(({ sender }) => sender === senders[at]),
    );
    offer("issue", headings, current ? own.indexOf(current) : 0, (at) => choose((issue) => issue === own[at]), 1);
  }
}

/** The shortcuts work wherever the focus is. */
function pressByShortcut(event: KeyboardEvent): void {
  const id = { s: "save", enter: "fetch", z: "undo" }[event.key.toLowerCase()];
  // In the XML, CodeMirror has seen to undoing.
  if (!id || (id === "undo" && event.defaultPrevented)) return;
  if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
  event.preventDefault();
  byId(id).click();
}
