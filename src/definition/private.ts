import { isEml } from "../model/sources.ts";
import { childrenNamed, expanded, type Scope } from "./scope.ts";
import type { XmlElement } from "./xml.ts";

/** Whether a `<feed>` reads mail or logs in. It goes by the XML, since a feed that has a mistake may have published before. */
export function isPrivate(feed: XmlElement, variables: Scope["variables"]): boolean {
  const attributesOf = (element: XmlElement) => expanded({ variables }, element);
  const logsIn = (web: XmlElement) =>
    childrenNamed(web, "login").length > 0 ||
    childrenNamed(web, "header").some((header) =>
      /^(?:cookie|authorization)$/i.test(attributesOf(header).name ?? ""),
    ) ||
    /^[^/]*\/\/[^/?#]*@/.test(attributesOf(web).url ?? "");
  return feed.children.some((source) =>
    source.name === "web" ? logsIn(source) : source.name === "mail" || isEml(attributesOf(source).path ?? ""),
  );
}
