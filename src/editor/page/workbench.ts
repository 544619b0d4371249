import type { Text } from "@codemirror/state";
import type { Span } from "../../model/index.ts";
import type { Draft, Opened } from "../files/protocol.ts";
import type { Click, Result, Trial, TrialOptions } from "../protocol.ts";
import { ask } from "./api.ts";
import { listenToCards } from "./card-actions.ts";
import { byId, make, offer, switchOf } from "./dom.ts";
import { offerIssues } from "./issue-choice.ts";
import { clearItems, showItems } from "./items-pane.ts";
import { Latest } from "./latest.ts";
import { clearNotice, complain, tell } from "./notice.ts";
import { forgetOutcome, tellOutcome } from "./outcome.ts";
import { askToReplace, type Wish } from "./questions.ts";
import { SavedFile } from "./saving.ts";
import { offerFolding, showSettings } from "./settings.ts";
import { SourcePane } from "./source-pane.ts";
import { XmlPane } from "./xml-pane.ts";

const TYPING_PAUSE = 180;

/** The three panes, kept in step: each change to the XML is tried out, and the answer is shown in all of them. */
export class Workbench {
  readonly #xml: XmlPane;
  readonly #source: SourcePane;
  readonly #file: SavedFile;
  readonly #trials = new Latest((isBusy) => byId("bench").setAttribute("aria-busy", String(isBusy)));
  /** The clicks whose changes are on their way, one after another. */
  #editing = Promise.resolve();
  readonly #wish: Wish = (click) => {
    if (!("list" in click)) clearNotice();
    this.#editing = this.#editing.then(() => this.#changesFor(click)).catch(complain);
  };
  readonly #showPane: (pane: string) => void;
  #focus: { feed?: string; source: number; issue: number } = { source: 0, issue: 0 };
  /** What the next trial is to request. Typing never sets these. */
  #requests: TrialOptions;
  #last: { trial: Trial; doc: Text } | undefined;
  /** What is to be said of a click, once the text that it made has been tried. */
  #onTried: ((result: Result | undefined) => void) | undefined;
  #typing: ReturnType<typeof setTimeout> | undefined;

  constructor(opened: Opened) {
    const isNew = opened.version === undefined;
    byId("bench").hidden = false;
    this.#requests = { fetch: isNew };
    this.#xml = new XmlPane(opened, { onEdit: () => this.#edited(), onMove: () => this.#moved() });
    this.#file = new SavedFile(opened, this.#xml, () => this.#try());
    this.#source = new SourcePane({ onWish: this.#wish, onFetch: () => this.#fetch() }, isNew);
    this.#showPane = switchOf(byId("panes"), (pane) => {
      byId("bench").dataset.pane = pane;
      this.#source.draw();
    });
    if (opened.twin) {
      const link = make("a", { href: `?${new URLSearchParams(opened.twin)}` }, opened.twin.feed);
      tell("warning", "You have a feed of this address already: ", link, ". Saving makes a second one.");
    }
  }

  start(): void {
    const save = async () => {
      // Nothing may be written into the text just after it is saved.
      await this.#source.finishBeginning();
      if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
      await this.#editing;
      await this.#file.save(this.#focus.feed);
      this.#try();
    };
    offerFolding();
    byId("save").onclick = save;
    byId("follow").onclick = () => this.#try({ follow: true });
    const feeds = byId<"select">("feed");
    // A feed's very start may be the end of the one before it.
    feeds.onchange = () => {
      const feed = this.#last?.trial.feeds[feeds.selectedIndex];
      if (feed?.row) this.#turnTo(feed.id, 0);
      this.#xml.moveTo(((feed?.row ?? feed)?.start ?? 0) + 1, false);
    };
    const source = byId<"select">("source");
    source.onchange = () => {
      const row = this.#last?.trial.sourceRows[source.selectedIndex];
      if (row) this.#xml.moveTo(row.start + 1, false);
      this.#focus = { ...this.#focus, issue: 0, source: source.selectedIndex };
      this.#leaveSource();
      this.#try();
    };
    listenToCards(this.#wish);
    listenForShortcuts({ save, fetch: () => this.#fetch() });
    this.#showPane("source");
    this.#try();
  }

  get #draft(): Draft & TrialOptions {
    return { name: this.#file.name, text: this.#xml.doc.toString(), cursor: this.#xml.cursor, ...this.#focus };
  }

  #edited(): void {
    this.#file.showState();
    this.#onTried = undefined;
    forgetOutcome();
    if (byId("notice").className === "good") clearNotice();
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#try(), TYPING_PAUSE);
  }

  #moved(): void {
    if (this.#last?.doc !== this.#xml.doc) return;
    const { cursor } = this.#xml;
    const { feeds, sourceRows } = this.#last.trial;
    const isHere = (span: Span | undefined) => !!span && span.start <= cursor && cursor <= span.end;
    const here = feeds.filter((feed) => isHere(feed) || isHere(feed.row)).map(({ id }) => id);
    const { feed = "", source } = this.#focus;
    if (here[0] !== undefined && !here.includes(feed)) this.#turnTo(here[0], 0);
    else if (sourceRows.some(isHere) && !isHere(sourceRows[source])) this.#turnTo(feed, sourceRows.findIndex(isHere));
    else this.#source.markAt(cursor);
  }

  #turnTo(feed: string, source: number): void {
    this.#focus = { feed, source, issue: 0 };
    byId("source").hidden = true;
    this.#leaveSource();
    this.#try();
  }

  /** The next source may take long to come, or never do. */
  #leaveSource(): void {
    this.#source.clear();
    this.#source.cover("Fetching…");
    byId("sender").hidden = byId("issue").hidden = true;
    forgetOutcome();
    clearItems();
  }

  #fetch(): void {
    this.#source.cover("Fetching…");
    this.#focus.issue = 0;
    this.#try({ fetch: true });
  }

  #try(requests: TrialOptions = {}): void {
    clearTimeout(this.#typing);
    Object.assign(this.#requests, requests);
    this.#trials.run(async (signal) => {
      const { doc } = this.#xml;
      const focus = this.#focus;
      const question = { ...this.#draft, ...this.#requests };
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
    const { feed, feeds, sources, sample } = trial;
    this.#last = { trial, doc };
    if (feed !== this.#focus.feed) {
      this.#focus = { feed, source: 0, issue: 0 };
      if (!trial.result) clearItems();
    }
    const ids = feeds.map(({ id }) => id);
    if (ids.length > 0) offer(byId<"select">("feed"), ids, ids.indexOf(feed ?? ""));
    if (sources.length > 0) {
      offer(byId<"select">("source"), sources, within(this.#focus.source, sources));
      offerIssues(sample?.issues ?? [], this.#focus.issue, (issue) => {
        this.#focus = { ...this.#focus, issue };
        forgetOutcome();
        this.#try();
      });
    }
    this.#xml.show(trial);
    if (trial.feeds.length > 0) showSettings(trial.settings, this.#wish);
    this.#source.show(trial, this.#xml.cursor);
    const goTo = (line: number) => {
      this.#showPane("xml");
      if (byId("bench").classList.contains("folded")) byId("fold").click();
      this.#xml.moveToLine(line);
    };
    const correct = this.#source.correct.bind(this.#source);
    showItems(trial, { file: this.#file.name, goTo }, { wish: this.#wish, correct });
    this.#onTried?.(trial.result);
    this.#onTried = undefined;
    // The cursor may have gone on to another feed meanwhile.
    this.#moved();
  }

  async #changesFor(click: Click): Promise<void> {
    const { doc } = this.#xml;
    const before = this.#last?.doc === doc ? this.#last.trial.result : undefined;
    // The click is about the items that are highlighted, so those must be of this very text.
    if (click.kind === "remove" ? this.#last?.doc !== doc : "members" in click && !before)
      return tell("plain", "The items are not up to date with the XML yet. Click again when they are.");
    const focus = this.#focus;
    const edit = await ask("edit", { ...this.#draft, click });
    const apply = () => {
      if (doc !== this.#xml.doc || focus !== this.#focus) return;
      this.#xml.apply(edit.changes);
      this.#onTried = (after) => tellOutcome(click, edit, before, after);
      if (click.kind === "render") this.#fetch();
      else this.#try();
    };
    if (edit.replaces) askToReplace(edit.replaces, apply);
    else apply();
  }
}

/** They work wherever the focus is. */
function listenForShortcuts(actions: { save(): unknown; fetch(): unknown }): void {
  const shortcuts = new Map([
    ["s", actions.save],
    ["enter", actions.fetch],
    ["z", () => byId("undo").click()],
  ]);
  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const act = shortcuts.get(key);
    // In the XML, CodeMirror has seen to undoing.
    if (!act || (key === "z" && event.defaultPrevented)) return;
    event.preventDefault();
    act();
  });
}

function within(index: number, choices: string[]): number {
  return index < choices.length ? index : 0;
}
