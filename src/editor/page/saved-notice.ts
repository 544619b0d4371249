import { messageOf } from "../../base/errors.ts";
import type { Renamed, Saved } from "../files/protocol.ts";
import type { Trial } from "../protocol.ts";
import { ask } from "./api.ts";
import { button, type Content, counted, fill, make } from "./dom.ts";
import { copyButton, mention, tell } from "./notice.ts";

const code = (text: string) => make("code", {}, text);

/** Says what saving did. The address waits for a `trial` of the saved text. Gives a part of the notice. */
export function tellOfSaving(
  { address, warning, renamed, isServed }: Saved,
  isMerged: boolean,
  trial?: Trial,
): HTMLElement {
  const said = make("span", {}, isMerged ? "Saved, and merged with a change made on disk meanwhile." : "Saved.");
  const lack = address && trial && lackOf(trial, isServed);
  const isWarning = warning || lack || renamed.some(({ items }) => items > 0);
  tell(
    isWarning ? "warning" : "good",
    said,
    warning && ` ${warning}`,
    ...(address && trial ? (lack ? [` ${lack}`] : subscription(address)) : []),
    ...renamed.flatMap(renaming),
  );
  return said;
}

/** A line for the notice, which becomes the answer once its button is pressed. */
export function offerRemoval(feed: string, onRemoved: () => void): HTMLElement {
  const line = make("span", {});
  const say = (...content: Content[]) => fill(line, make("br", {}), ...content);
  const offer = (problem?: string) =>
    say(
      `"${feed}" keeps the older items of its earlier list or address. `,
      button("Remove the earlier items", remove),
      problem,
    );
  async function remove() {
    say(`Refreshing "${feed}"…`);
    try {
      const items = await ask("removeEarlier", { feed });
      onRemoved();
      say(
        items > 0
          ? `Removed ${counted(items, "earlier item")} from "${feed}". Undoing the edit within a week brings ${items === 1 ? "it" : "them"} back.`
          : `"${feed}" has no earlier items left to remove.`,
      );
    } catch (error) {
      offer(` ${messageOf(error)}`);
    }
    if (!line.isConnected) mention(line);
  }
  return offer();
}

/** Why the feed is not worth subscribing to as it is. */
function lackOf({ result, obstacle }: Trial, isServed: boolean): string | undefined {
  if (result?.shown || result?.earlier || (isServed && !result?.dropped)) return undefined;
  const wait = "so there is nothing to subscribe to yet";
  if (!result) return `Its source has not been read, ${wait}. ${obstacle?.message ?? ""}`;
  return result.dropped > 0 ? `Its rules drop every item, ${wait}.` : `It has no items, ${wait}.`;
}

function subscription(address: string): Content[] {
  const link = make("a", { href: address, target: "_blank", rel: "noreferrer" }, address);
  return [" While ", code("infoscraper start"), " runs, subscribe to ", link, " ", copyButton(address)];
}

function renaming({ from, to, items, folder, merges }: Renamed): Content[] {
  const kept =
    items > 0
      ? [
          make("br", {}),
          `"${from}" is now "${to}", and keeps its ${counted(items, "stored item")}. `,
          make("strong", {}, "Its address changes"),
          ": ",
          code(`${folder}${from}.xml`),
          " no longer works.",
        ]
      : [];
  return [...kept, merges.length > 0 && ` The new id is in ${merges.map((id) => `"${id}"`).join(", ")} too.`];
}
