import type { Overview } from "../files/protocol.ts";
import { ask } from "./api.ts";
import { byId, counted, fill, make } from "./dom.ts";

/** The first screen: paste an address, or choose a feed. */
export async function showStart({ url = "", problem = "" } = {}): Promise<void> {
  byId("start").hidden = false;
  Object.assign(byId<"input">("address"), { value: url }).focus();
  fill(byId("refused"), problem).hidden = !problem;
  const { files, folder } = await ask("overview", {});
  fill(
    byId("files"),
    files.length > 0 && make("h2", {}, "Or edit one of yours"),
    ...files.map(fileCard),
    make("p", { className: "note" }, `Feeds are saved in ${folder}`),
  );
}

function fileCard({ name, feeds, mistakes }: Overview["files"][number]): HTMLElement {
  const href = (more = {}) => `?${new URLSearchParams({ file: name, ...more })}`;
  return make(
    "section",
    { className: "file" },
    make(
      "a",
      { href: href(), className: "note" },
      name,
      mistakes > 0 && make("span", { className: "bad" }, counted(mistakes, "mistake")),
    ),
    ...feeds.map(({ id, about }) =>
      make("a", { href: href({ feed: id }) }, make("strong", {}, id), make("span", { className: "note" }, about)),
    ),
  );
}
