import { isTrackingParameter, isWebUrl } from "../../html/url.ts";
import type { Layout } from "../../layout/layout.ts";
import type { ListRow } from "./rows.ts";

export type AddressTest = (href: string) => boolean;

/**
 * Tells the addresses that could be those of further items: none of the rows' own, but like them in host, depth
 * and parameters, and in the folders that all of them share.
 */
export function addressTest(rows: ListRow[], { region }: Layout): AddressTest {
  const read = (href: string) => partsOf(URL.parse(href, region.base ?? region.url ?? "http://page.invalid/"));
  const own = rows.flatMap(({ lead }) => (lead && read(lead.href)) || []);
  const known = new Set(own.map(({ page }) => page));
  const self = region.url && read(region.url);
  if (self) known.add(self.page);
  const forms = new Set(own.map(({ form }) => form));
  const fixed = own[0]?.folders.map((name, at) => own.every(({ folders }) => folders[at] === name) && name) ?? [];
  return (href) => {
    const parts = read(href);
    if (!parts || known.has(parts.page) || !forms.has(parts.form)) return false;
    return fixed.every((name, at) => !name || parts.folders[at] === name);
  };
}

function partsOf(url: URL | null) {
  if (!url || !isWebUrl(url.href)) return undefined;
  const segments = url.pathname.replace(/\d+/g, "0").split("/").filter(Boolean);
  const parameters = url.search ? [...url.searchParams.keys()].filter((name) => !isTrackingParameter(name)) : [];
  return {
    page: url.host + url.pathname + url.search,
    form: `${url.host} ${segments.length} ${parameters.sort()}`,
    folders: segments.slice(0, -1),
  };
}
