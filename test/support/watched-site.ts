import { makeHome } from "./home.ts";
import { listOf, startSite } from "./web.ts";

export const ITEM = '<item css="li"><field name="id" attribute="data-id"/></item>';

/** A feed "f" of one page. `show` puts posts on the page and refreshes. */
export async function watchedSite({ body = ITEM, attributes = "", web = "", files = {} } = {}) {
  const site = await startSite();
  const home = makeHome(undefined, files);
  const define = (text, feedAttributes = attributes) =>
    home.define(`<feed id="f" ${feedAttributes}><web url="${site.url}/" ${web}/>${text}</feed>`);
  define(body);
  const serve = (page) => {
    site.pages["/"] = page;
    return home.refresh();
  };
  return {
    site,
    home,
    define,
    serve,
    show: (...posts) => serve(listOf(...posts)),
    guids: () => home.items().map(({ guid }) => guid),
  };
}
