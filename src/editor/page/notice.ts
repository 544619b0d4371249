import { messageOf } from "../../base/errors.ts";
import { button, byId, type Content, fill, make } from "./dom.ts";

/** One message at a time, under the header. */
export function tell(tone: "good" | "warning" | "bad" | "plain", ...content: Content[]): void {
  const dismiss = Object.assign(button("×", clearNotice, "quiet"), { ariaLabel: "Dismiss" });
  fill(byId("notice"), make("p", {}, ...content), dismiss).className = tone;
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

export function copyButton(text: string): HTMLElement {
  const copy = button("Copy", () => navigator.clipboard.writeText(text).then(() => fill(copy, "Copied"), complain));
  return copy;
}
