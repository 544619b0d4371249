import { resolveUrl } from "../../html/url.ts";

const MOST_ASSETS = 5000;
const NOTHING = "data:,";
const REFERENCE = /url\(\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'()]*))\s*\)|(?<=@import\s?)(?:"([^"\n]*)"|'([^'\n]*)')/gi;

/** Where the frame finds what an address names: beside itself, under its number among the assets. */
export function localUrl(written: string, base: string | undefined, assets: string[]): string {
  if (/^(?:data:|#)/i.test(written)) return written;
  const url = resolveUrl(written, base);
  if (!written || !url || !/^(?:https?|cid):/.test(url)) return NOTHING;
  const known = assets.indexOf(url);
  if (known >= 0) return String(known);
  return assets.length < MOST_ASSETS ? String(assets.push(url) - 1) : NOTHING;
}

/** What this misses, the frame's policy blocks. */
export function withLocalUrls(css: string, base: string | undefined, assets: string[]): string {
  return css.replace(REFERENCE, (whole, ...groups: (string | undefined)[]) => {
    const written = groups.slice(0, 5).find((group) => group !== undefined) ?? "";
    const url = localUrl(written, base, assets);
    return url === written ? whole : `url("${url}")`;
  });
}
