/** The one message under the header. */
import { messageOf } from "../../base/errors.ts";
import { button, byId, type Content, fill, make } from "./dom.ts";

export function tell(tone: "good" | "warning" | "bad" | "plain", ...content: Content[]): void {
  fill(byId("notice"), make("p", {}, ...content), button("×", clearNotice, "quiet", "Dismiss")).className = tone;
}

/** Adds to the message that is there, which the user has had no time to read. */
export function mention(...content: Content[]): void {
  const said = byId("notice").querySelector("p");
  if (said) fill(said, ...said.childNodes, " ", ...content);
  else tell("plain", ...content);
}

export function complain(error: unknown): void {
  tell("bad", messageOf(error));
}

export function clearNotice(): void {
  fill(byId("notice"));
}

/** Clears a message that is about the text as it was: that it is saved, or what a click has done to it. */
export function clearStaleNotice(): void {
  if (byId("notice").matches(".good, :has(.undo)")) clearNotice();
}

export function copyButton(text: string, className = ""): HTMLElement {
  const copy = () => navigator.clipboard.writeText(text).then(() => fill(element, "Copied"), complain);
  const element: HTMLElement = button("Copy", copy, className);
  return element;
}
