import type { Text } from "@codemirror/state";
import { messageOf } from "../../base/errors.ts";
import type { Opened, Renamed, Saved } from "../files/protocol.ts";
import { mergeEdits } from "../files/three-way.ts";
import type { Trial } from "../protocol.ts";
import { Refusal } from "../refusal.ts";
import { ask } from "./api.ts";
import { resolveConflicts } from "./conflicts.ts";
import { askInDialog } from "./dialog.ts";
import { button, byId, counted, fill, make } from "./dom.ts";
import { mention, tell } from "./notice.ts";
import { offerRemoval, tellOfSaving } from "./saved-notice.ts";
import type { XmlPane } from "./xml-pane.ts";

/** The file on disk, and how the editor's text stands to it. */
export class SavedFile {
  name: string;
  /** The file as it was when the editor's text last took in all of it. */
  #disk: { version: string; doc: Text } | undefined;
  #isSaving = false;
  /** A save that was asked for during another. */
  #next: (() => Promise<void>) | undefined;

  constructor(
    { name, version }: Opened,
    readonly xml: XmlPane,
    readonly onItemsRemoved: () => void,
  ) {
    this.name = name;
    this.#disk = version ? { version, doc: xml.doc } : undefined;
    addEventListener("beforeunload", (event) => this.#isChanged && event.preventDefault());
    this.showState();
  }

  get #isChanged(): boolean {
    return !this.#disk?.doc.eq(this.xml.doc);
  }

  showState(): void {
    fill(byId("unsaved"), this.#isSaving ? "Saving…" : "Not saved").hidden = !this.#isChanged;
    fill(byId("file"), this.name);
    document.title = `${this.#isChanged ? "• " : ""}${this.name} · InfoScraper`;
  }

  async save(feed: string | undefined, anew = false): Promise<void> {
    if (this.#isSaving) {
      this.#next = () => this.save(feed);
      return;
    }
    this.#isSaving = true;
    this.showState();
    let isSaved = false;
    try {
      isSaved = await this.#write(feed, anew);
      if (!isSaved) tell("plain", "Nothing was saved. Your text is still here.");
    } catch (error) {
      const isGone = error instanceof Refusal && error.status === 404;
      tell("bad", messageOf(error), " ", isGone && button("Write it anew", () => this.save(feed, true)));
    }
    const next = this.#next;
    this.#next = undefined;
    this.#isSaving = false;
    this.showState();
    if (isSaved && this.#isChanged) await next?.();
  }

  /** Tries until nothing stands in the way, and says false if the user gives up. */
  async #write(feed: string | undefined, anew: boolean): Promise<boolean> {
    const answers: Record<string, boolean> = {};
    for (let isMerged = false; ; ) {
      const { doc, cursor } = this.xml;
      const file = { name: this.name, text: doc.toString(), version: this.#disk?.version };
      const reply = await ask("save", { ...file, cursor, feed, anew: anew && !isMerged, answers }).catch((error) => {
        if (!(error instanceof Refusal && error.status === 409)) throw error;
      });
      if (!reply) {
        if (!(await this.#mergeFromDisk())) return false;
        isMerged = true;
      } else if ("unsure" in reply) {
        const isRename = await askIfRenamed(reply.unsure);
        if (isRename === undefined) return false;
        answers[reply.unsure.to] = isRename;
      } else {
        this.#adopt(reply, file.text, feed);
        this.#announce(reply, isMerged);
        return true;
      }
    }
  }

  async #mergeFromDisk(): Promise<boolean> {
    const { text, version = "" } = await ask("open", { name: this.name });
    const { doc } = this.xml;
    const merged = await resolveConflicts(this.name, mergeEdits(String(this.#disk?.doc), String(doc), text));
    if (merged === undefined) return false;
    // An edit that came in during the question is merged in the next round.
    if (doc !== this.xml.doc) return true;
    this.#disk = { version, doc: this.xml.toDoc(text) };
    this.xml.takeIn(merged);
    return true;
  }

  /** What was typed while the text was on its way stays, and counts as not saved. */
  #adopt({ name, version, text, feed }: Saved, sent: string, focus: string | undefined): void {
    this.name = name;
    this.#disk = { version, doc: this.xml.toDoc(text) };
    const merged = mergeEdits(sent, String(this.xml.doc), text);
    this.xml.takeIn(merged.map((part) => (typeof part === "string" ? part : part.mine)).join(""));
    history.replaceState(null, "", `?${new URLSearchParams({ file: name, feed: feed ?? focus ?? "" })}`);
  }

  /** The notice follows the trials of the saved text for as long as it is shown. */
  #announce(saved: Saved, isMerged: boolean): void {
    const trialOfSaved = () => {
      const { trial } = this.xml;
      return !this.#isChanged && trial?.feed === saved.feed ? trial : undefined;
    };
    const offers = saved.withEarlier.map((feed) => offerRemoval(feed, this.onItemsRemoved));
    const show = (trial?: Trial) => {
      const said = tellOfSaving(saved, isMerged, trial);
      mention(...offers);
      return said;
    };
    let shown = trialOfSaved();
    let notice = show(shown);
    this.xml.onTrial = () => {
      const trial = trialOfSaved();
      if (!trial || !notice.isConnected || shown?.result?.shown) return;
      shown = trial;
      notice = show(trial);
    };
  }
}

async function askIfRenamed({ from, to, items }: Renamed): Promise<boolean | undefined> {
  const rename = { label: "Rename it", className: "primary" };
  const answer = await askInDialog(
    `Is "${to}" the feed that was "${from}"?`,
    [
      make(
        "p",
        {},
        `Its id and its source have both changed. Renamed, it keeps the ${counted(items, "item")} of "${from}". As a new feed, it starts without them.`,
      ),
      make("p", {}, `Either way, the address of "${from}" no longer works.`),
    ],
    [{ label: "It is a new feed" }, rename],
  );
  return answer && answer === rename;
}
