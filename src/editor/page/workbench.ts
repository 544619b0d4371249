import type { Text } from "@codemirror/state";
import type { Draft, Opened } from "../files/protocol.ts";
import type { Click, Trial, TrialOptions } from "../protocol.ts";
import { ask } from "./api.ts";
import { byId, make, offer, switchOf } from "./dom.ts";
import { showItems } from "./items-pane.ts";
import { Latest } from "./latest.ts";
import { clearNotice, complain, tell } from "./notice.ts";
import { SavedFile } from "./saving.ts";
import { SourcePane } from "./source-pane.ts";
import { XmlPane } from "./xml-pane.ts";

const TYPING_PAUSE = 180;

/** The three panes, kept in step: each change to the XML is tried out, and the answer is shown in all of them. */
export class Workbench {
  readonly #xml: XmlPane;
  readonly #source: SourcePane;
  readonly #file: SavedFile;
  readonly #trials = new Latest((isBusy) => byId("bench").setAttribute("aria-busy", String(isBusy)));
  readonly #showPane: (pane: string) => void;
  #focus: { feed?: string; source: number; issue: number } = { source: 0, issue: 0 };
  /** What the next trial is to request. Typing never sets these. */
  #requests: TrialOptions;
  #last: { trial: Trial; doc: Text } | undefined;
  #typing: ReturnType<typeof setTimeout> | undefined;

  constructor(opened: Opened) {
    const isNew = opened.version === undefined;
    byId("bench").hidden = false;
    this.#requests = { fetch: isNew };
    this.#xml = new XmlPane(opened, { onEdit: () => this.#edited(), onMove: () => this.#moved() });
    this.#file = new SavedFile(opened, this.#xml);
    const onWish = (click: Click) => this.#changesFor(click).catch(complain);
    this.#source = new SourcePane({ onWish, onFetch: () => this.#fetch() }, isNew);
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
    const save = () => this.#file.save(this.#focus.feed);
    byId("save").onclick = save;
    byId("follow").onclick = () => this.#try({ follow: true });
    const feeds = byId<"select">("feed");
    feeds.onchange = () => this.#xml.moveTo(this.#last?.trial.feeds[feeds.selectedIndex]?.start ?? 0, false);
    for (const name of ["source", "issue"] as const) {
      const select = byId<"select">(name);
      select.onchange = () => {
        this.#focus = { ...this.#focus, issue: 0, [name]: select.selectedIndex };
        this.#try();
      };
    }
    listenForShortcuts({ save, fetch: () => this.#fetch() });
    this.#showPane("source");
    this.#try();
  }

  get #draft(): Draft & TrialOptions {
    return { name: this.#file.name, text: this.#xml.doc.toString(), cursor: this.#xml.cursor, ...this.#focus };
  }

  #edited(): void {
    this.#file.showState();
    if (byId("notice").className === "good") clearNotice();
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#try(), TYPING_PAUSE);
  }

  #moved(): void {
    if (this.#last?.doc !== this.#xml.doc) return;
    const { cursor } = this.#xml;
    const feed = this.#last.trial.feeds.find(({ start, end }) => start <= cursor && cursor <= end);
    if (!feed || feed.id === this.#focus.feed) this.#source.markAt(cursor);
    else {
      this.#focus = { feed: feed.id, source: 0, issue: 0 };
      this.#try();
    }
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
    if (feed !== this.#focus.feed) this.#focus = { feed, source: 0, issue: 0 };
    const ids = feeds.map(({ id }) => id);
    if (ids.length > 0) offer(byId<"select">("feed"), ids, ids.indexOf(feed ?? ""));
    if (sources.length > 0) {
      offer(byId<"select">("source"), sources, within(this.#focus.source, sources));
      const issues = sample?.issues ?? [];
      offer(byId<"select">("issue"), issues, within(this.#focus.issue, issues), 1);
    }
    this.#xml.show(trial);
    this.#source.show(trial, this.#xml.cursor);
    const goTo = (line: number) => {
      this.#showPane("xml");
      this.#xml.moveToLine(line);
    };
    showItems(trial, { file: this.#file.name, goTo });
    // The cursor may have gone on to another feed meanwhile.
    this.#moved();
  }

  async #changesFor(click: Click): Promise<void> {
    const { doc } = this.#xml;
    // A field belongs to the items that are highlighted, so those must be of this very text.
    if (click.kind === "field" && (this.#last?.doc !== doc || !this.#last.trial.result))
      return tell("plain", "The items are not up to date with the XML yet. Click again when they are.");
    if (click.kind !== "list") clearNotice();
    const { changes, replaces } = await ask("edit", { ...this.#draft, click });
    const apply = () => {
      if (doc !== this.#xml.doc) return;
      this.#xml.apply(changes);
      if (click.kind === "render") this.#fetch();
      else this.#try();
    };
    if (replaces) this.#source.confirm(click, replaces, apply);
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
