import { unescape as percentDecoded } from "node:querystring";
import { withLocalUrls } from "../extract/inspect/stylesheet.ts";
import { contentMasker } from "../secrets/mask.ts";
import { expectPage, request } from "../sources/http/client.ts";
import { sessionFor } from "../sources/web.ts";
import { Refusal } from "./protocol.ts";
import type { Sample } from "./samples.ts";

/** A browser opens few connections to one server, and the editor's own requests wait behind these. */
const PATIENCE = 5000;

/**
 * A style sheet or picture that a page names, requested under the same guards as the page: the browser, with its
 * cookies and its view of the local network, asks nobody. Of a mail, only what is attached to it is shown.
 */
export async function relayAsset(
  { frame, document, source, secrets }: Sample,
  number: number,
  abandoned: AbortSignal,
): Promise<{ type: string; body: string | Uint8Array }> {
  const missing = new Refusal("The page has no such picture or style sheet.", 404);
  const address = frame?.assets[number];
  if (!address) throw missing;
  if (document.mail) {
    const name = percentDecoded(address.replace(/^cid:/, ""));
    const { attachments } = document.mail;
    const attachment =
      attachments.find(({ file, contentId }) => name === contentId || name === file) ??
      attachments.find(({ label }) => name === label);
    if (!attachment) throw missing;
    // Browsers tell a picture's format by its bytes.
    return { type: "image/png", body: attachment.content };
  }

  const signal = AbortSignal.any([abandoned, AbortSignal.timeout(PATIENCE)]);
  const session = { ...sessionFor(source, signal), purpose: "part" as const };
  const wants = (headers: { "content-type"?: string }) => /^(?:text\/css|image\/)/i.test(headers["content-type"] ?? "");
  try {
    const response = await request(session, address, { wants, headers: { accept: "text/css,image/*,*/*;q=0.5" } });
    expectPage(response);
    if (!wants(response.headers)) throw missing;
    const type = response.headers["content-type"] ?? "";
    if (/^image/i.test(type)) return { type, body: response.body };
    const css = withLocalUrls(response.body.toString(), response.url, frame.assets);
    return { type: "text/css; charset=utf-8", body: contentMasker(secrets)(css) };
  } catch {
    // The cause may quote an address with a secret in it.
    throw missing;
  }
}
