import { unescape as percentDecoded } from "node:querystring";
import { childrenNamed, expanded, report, type Scope } from "./scope.ts";
import type { XmlElement } from "./xml.ts";

/** An element's `url` and headers. A password in the URL becomes a header, and a `<header>` overrides any other. */
export function readRequest(scope: Scope, element: XmlElement, implied: Record<string, string> = {}) {
  const address = new URL(expanded(scope, element).url ?? "");
  const { username, password } = address;
  address.username = address.password = "";
  const headers: Record<string, string> = {};
  if (username || password)
    headers.authorization = `Basic ${Buffer.from(percentDecoded(`${username}:${password}`)).toString("base64")}`;
  Object.assign(headers, implied);
  for (const header of childrenNamed(element, "header")) {
    const { name = "", value = "" } = expanded(scope, header);
    if (/[^\t\x20-\xff]/.test(value))
      report(scope, header, "A header cannot hold line breaks or non-Latin letters. Percent-encode them.", "value");
    headers[name.toLowerCase()] = value.trim();
  }
  return { url: address.href, headers };
}
