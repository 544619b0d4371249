import { setImmediate as pause } from "node:timers/promises";
import { sourceState } from "../store/sources.ts";
import { outdatedItems, saveContent } from "../store/upgrade.ts";
import type { Refresh } from "./refresh-state.ts";

const BATCH = 200;

/** Brings what an earlier release stored into the form in which this one compares it. */
export async function upgrade({ db, feed, now, round }: Refresh): Promise<void> {
  for (let items = outdatedItems(db, feed.id, BATCH); items.length > 0; items = outdatedItems(db, feed.id, BATCH)) {
    const { contentOf } = await import("../extract/content.ts");
    db.transaction(() => {
      for (const item of items) {
        const language = feed.channel.language ?? sourceState(db, feed.id, item.source)?.channel.language;
        const content = (isTitleInferred: boolean) =>
          contentOf(item.fields, { isTitleInferred }, { language, timezone: feed.timezone, now });
        saveContent(db, feed.id, item, content(true), content(false));
      }
    });
    await pause(undefined, { signal: round.signal });
  }
}
