import type { Mailbox } from "../model/index.ts";
import { expanded, report, type Scope } from "./scope.ts";
import type { XmlElement } from "./xml.ts";

/** Tokens cross the network to the issuer, so only one on this machine may go without TLS. */
const PROVIDER = /^(?:google$|microsoft$|https:\/\/.|http:\/\/(?:localhost|127(?:\.\d+){3})(?:[:/]|$))/;

export function readMailbox(scope: Scope, element: XmlElement): Mailbox {
  const { id = "", host = "", port, user = "", password, oauth, ...more } = expanded(scope, element);
  const security = (more.security ?? (Number(port) === 143 ? "starttls" : "tls")) as Mailbox["security"];
  const clientId = more["client-id"];
  if (!password === !oauth) report(scope, element, '<mailbox> takes either password="…" or oauth="…".');
  if (oauth && !PROVIDER.test(oauth))
    report(scope, element, "oauth must be google, microsoft or an issuer's https:// address.", "oauth");
  if (oauth && !clientId)
    report(scope, element, 'oauth needs client-id="…", of the application that you registered.', "oauth");
  return {
    id,
    host: host.trim(),
    port: Number(port ?? (security === "tls" ? 993 : 143)),
    security,
    user,
    password,
    oauth: oauth && clientId ? { provider: oauth, clientId, clientSecret: more["client-secret"] } : undefined,
  };
}
