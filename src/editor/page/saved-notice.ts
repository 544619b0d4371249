import { messageOf } from "../../base/errors.ts";
import type { Renamed, Saved, Trial } from "../protocol.ts";
import { ask } from "./api.ts";
import { button, byId, type Content, code, counted, fill, make, outsideLink } from "./dom.ts";
import { copyButton, mention, tell } from "./notice.ts";

const HAS_MISTAKE =
  " The file has a mistake. Until it is mended, a feed that it affects keeps its last good definition, if it has one.";

/** Says what saving did. Gives the function that completes the notice from each trial of the saved text. */
export function tellOfSaving(saved: Saved, isMerged: boolean, onRemoved: () => void): (trial: Trial) => void {
  const { feed, address, hasMistake, isServed, withEarlier } = saved;
  const renamed = saved.renamed.filter(({ items }) => items > 0);
  const tone = hasMistake || renamed.length > 0 ? "warning" : "good";
  const subscription = make("span", {});
  const removals = new Map(withEarlier.map((id) => [id, removalOf(id, onRemoved)]));
  // The trial shows whether this feed has earlier items at all.
  const removal = removals.get(feed ?? "");
  if (removal) removal.hidden = true;
  const said = isMerged ? "Saved, and merged with a change made on disk meanwhile." : "Saved.";
  tell(tone, said, hasMistake && HAS_MISTAKE, subscription, ...renamed.flatMap(renaming), ...removals.values());

  return (trial) => {
    if (trial.feed !== feed || !subscription.isConnected) return;
    if (removal?.hidden) removal.hidden = trial.result?.earlier === 0 && !trial.sample?.isMail;
    if (!address || subscription.querySelector("a")) return;
    const lack = lackOf(trial, isServed);
    const offer = [" While ", code("infoscraper start"), " runs, subscribe to ", outsideLink(address), " "];
    fill(subscription, ...(lack ? [` ${lack}`] : [...offer, copyButton(address)]));
    byId("notice").className = lack ? "warning" : tone;
  };
}

/** Why the feed is not worth subscribing to as it is. */
function lackOf({ result, obstacle }: Trial, isServed: boolean): string | undefined {
  if (result?.shown || result?.earlier || (isServed && !result?.dropped)) return undefined;
  const wait = "so there is nothing to subscribe to yet";
  if (!result) return `Its source has not been read, ${wait}. ${obstacle?.message ?? ""}`;
  return result.dropped > 0 ? `Its rules drop every item, ${wait}.` : `It has no items, ${wait}.`;
}

function renaming({ from, to, items, oldAddress }: Renamed): Content[] {
  const kept = `"${from}" is now "${to}", and keeps its ${counted(items, "stored item")}. `;
  return [make("br", {}), kept, make("strong", {}, "Its address changes: "), code(oldAddress), " no longer works."];
}

/** A line for the notice, which becomes the answer once its button is pressed. */
function removalOf(feed: string, onRemoved: () => void): HTMLElement {
  const line = make("span", {});
  const say = (...content: Content[]) => fill(line, make("br", {}), ...content);
  const offer = [
    `"${feed}" keeps the items of its earlier list or address. `,
    button("Remove the earlier items", remove),
  ];
  async function remove() {
    say(`Refreshing "${feed}"…`);
    try {
      const items = await ask("removeEarlier", { feed });
      onRemoved();
      const undoing = items > 0 && ` Undoing the edit within a week brings ${items === 1 ? "it" : "them"} back.`;
      say(`Removed ${counted(items, "earlier item")} from "${feed}".`, undoing);
    } catch (error) {
      say(...offer, ` ${messageOf(error)}`);
    }
    if (!line.isConnected) mention(line);
  }
  return say(...offer);
}
