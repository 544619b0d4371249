import type { Text } from "@codemirror/state";
import { messageOf } from "../../base/errors.ts";
import { mergeEdits } from "../files/three-way.ts";
import { type Opened, Refusal, type Renamed, type Saved, type Trial } from "../protocol.ts";
import { ask } from "./api.ts";
import { resolveConflicts } from "./conflicts.ts";
import { askInDialog } from "./dialog.ts";
import { button, byId, counted, fill, make, screenOf } from "./dom.ts";
import { tell } from "./notice.ts";
import { tellOfSaving } from "./saved-notice.ts";
import type { XmlPane } from "./xml-pane.ts";

/** The file on disk, and how the editor's text differs from it. */
export class SavedFile {
  name: string;
  isSaving = false;
  /** To be called with each trial of the saved text. */
  onTrial = (_trial: Trial) => {};
  /** The file as it was when the editor's text last took in all of it. */
  #disk: { version: string; doc: Text } | undefined;

  /** `retry` asks for a trial, since what is stored or saved has changed. */
  constructor(
    { name, version }: Opened,
    readonly xml: XmlPane,
    readonly retry: () => void,
  ) {
    this.name = name;
    this.#disk = version ? { version, doc: xml.doc } : undefined;
    addEventListener("beforeunload", (event) => this.isChanged && event.preventDefault());
    this.showState();
  }

  get isChanged(): boolean {
    return !this.#disk?.doc.eq(this.xml.doc);
  }

  showState(): void {
    fill(byId("unsaved"), this.isSaving ? "Saving…" : "Not saved").hidden = !this.isChanged;
    fill(byId("file"), this.name);
    document.title = `${this.isChanged ? "• " : ""}${this.name} · InfoScraper`;
  }

  async save(feed: string | undefined, anew = false): Promise<void> {
    if (this.isSaving) return;
    this.isSaving = true;
    this.showState();
    try {
      if (!(await this.#write(feed, anew))) tell("plain", "Nothing was saved. Your text is still here.");
    } catch (error) {
      const isGone = error instanceof Refusal && error.status === 404;
      tell("bad", messageOf(error), " ", isGone && button("Write it anew", () => this.save(feed, true)));
    }
    this.isSaving = false;
    this.showState();
    this.retry();
  }

  /** Tries until nothing stands in the way, and gives false if the user gives up. */
  async #write(feed: string | undefined, anew: boolean): Promise<boolean> {
    const answers: Record<string, boolean> = {};
    for (let isMerged = false; ; ) {
      const file = {
        name: this.name,
        text: String(this.xml.doc),
        cursor: this.xml.cursor,
        version: this.#disk?.version,
      };
      const reply = await ask("save", { ...file, feed, anew: anew && !isMerged, answers }).catch((error) => {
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
        this.#adopt(reply, file.text);
        history.replaceState(null, "", screenOf({ file: reply.name, feed: reply.feed ?? feed ?? "" }));
        this.onTrial = tellOfSaving(reply, isMerged, this.retry);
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
  #adopt({ name, version, text }: Saved, sent: string): void {
    this.name = name;
    this.#disk = { version, doc: this.xml.toDoc(text) };
    const merged = mergeEdits(sent, String(this.xml.doc), text);
    this.xml.takeIn(merged.map((part) => (typeof part === "string" ? part : part.mine)).join(""));
  }
}

async function askIfRenamed({ from, to, items }: Renamed): Promise<boolean | undefined> {
  const rename = { label: "Rename it", className: "primary" };
  const content = [
    `Its id and its source have both changed. Renamed, it keeps the ${counted(items, "item")} of "${from}". As a new feed, it starts without them.`,
    `Either way, the address of "${from}" no longer works.`,
  ].map((text) => make("p", {}, text));
  const answer = await askInDialog(`Is "${to}" the feed that was "${from}"?`, content, [
    { label: "It is a new feed" },
    rename,
  ]);
  return answer && answer === rename;
}
