import { messageOf } from "../../base/errors.ts";
import { ask } from "./api.ts";
import { byId, fill } from "./dom.ts";
import { showFeeds } from "./feed-list.ts";
import { newsletterChoice } from "./newsletters.ts";
import { Workbench } from "./workbench.ts";

const { url, newsletter, file, feed } = Object.fromEntries(new URLSearchParams(location.search));
try {
  if (file) new Workbench(await ask("open", { name: file, feed }));
  else if (url || newsletter) new Workbench(await ask("create", newsletter ? JSON.parse(newsletter) : { url }));
  else await showStart();
} catch (error) {
  await showStart(messageOf(error));
}

/** The first screen: paste an address, choose a newsletter, or open a feed. */
async function showStart(refusal = ""): Promise<void> {
  byId("start").hidden = false;
  Object.assign(byId<"input">("address"), { value: url ?? "" }).focus();
  fill(byId("refused"), refusal).hidden = !refusal;
  const overview = await ask("overview", {});
  fill(byId("newsletters"), ...newsletterChoice(overview.mailboxes));
  fill(byId("folder"), `Feeds are saved in ${overview.folder}`);
  showFeeds(overview);
}
