import type { Text } from "@codemirror/state";
import { messageOf } from "../../base/errors.ts";
import type { Opened, Saved } from "../files/protocol.ts";
import { Refusal } from "../refusal.ts";
import { ask } from "./api.ts";
import { button, byId, fill, make } from "./dom.ts";
import { complain, copyButton, tell } from "./notice.ts";
import type { XmlPane } from "./xml-pane.ts";

/** The file on disk, and how the editor's text stands to it. */
export class SavedFile {
  name: string;
  #version: string | undefined;
  #saved: Text | undefined;
  #isSaving = false;

  constructor(
    { name, version }: Opened,
    readonly xml: XmlPane,
  ) {
    this.name = name;
    this.#version = version;
    this.#saved = version ? xml.doc : undefined;
    addEventListener("beforeunload", (event) => this.#isChanged && event.preventDefault());
    this.showState();
  }

  get #isChanged(): boolean {
    return !this.#saved?.eq(this.xml.doc);
  }

  showState(): void {
    byId("unsaved").hidden = !this.#isChanged;
    fill(byId("file"), this.name);
    document.title = `${this.#isChanged ? "• " : ""}${this.name} · InfoScraper`;
  }

  async save(feed: string | undefined, anew = false): Promise<void> {
    if (this.#isSaving) return;
    this.#isSaving = true;
    const { doc, cursor } = this.xml;
    try {
      const file = { name: this.name, text: doc.toString(), version: this.#version };
      const saved = await ask("save", { ...file, cursor, feed, anew });
      this.name = saved.name;
      this.#version = saved.version;
      this.#saved = doc;
      history.replaceState(null, "", `?${new URLSearchParams({ file: saved.name, feed: saved.feed ?? feed ?? "" })}`);
      announce(saved);
    } catch (error) {
      const status = error instanceof Refusal && error.status;
      const cure =
        (status === 409 && button("Load it as it is now", () => this.#reload().catch(complain))) ||
        (status === 404 && button("Write it anew", () => this.save(feed, true)));
      tell("bad", messageOf(error), " ", cure);
    } finally {
      this.#isSaving = false;
      this.showState();
    }
  }

  async #reload(): Promise<void> {
    const { text, version } = await ask("open", { name: this.name });
    this.xml.replace(text);
    this.#version = version;
    this.#saved = this.xml.doc;
    this.showState();
    tell("plain", "This is the file as it is now. Undo brings your own text back.");
  }
}

function announce({ address, warning }: Saved): void {
  const subscription = address
    ? [
        " While ",
        make("code", {}, "infoscraper start"),
        " runs, subscribe to ",
        make("a", { href: address, target: "_blank", rel: "noreferrer" }, address),
        " ",
        copyButton(address),
      ]
    : [];
  tell(warning ? "warning" : "good", "Saved.", warning && ` ${warning}`, ...subscription);
}
