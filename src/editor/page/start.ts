import { ask } from "./api.ts";
import { byId, fill, make } from "./dom.ts";
import { feedList } from "./feed-list.ts";
import { newsletterChoice } from "./newsletters.ts";

/** The first screen: paste an address, choose a newsletter, or see to a feed. */
export async function showStart({ url = "", problem = "" } = {}): Promise<void> {
  byId("start").hidden = false;
  Object.assign(byId<"input">("address"), { value: url }).focus();
  fill(byId("refused"), problem).hidden = !problem;
  const overview = await ask("overview", {});
  fill(
    byId("files"),
    newsletterChoice(overview.mailboxes),
    overview.files.length > 0 && feedList(overview),
    make("p", { className: "note" }, `Feeds are saved in ${overview.folder}`),
  );
}
