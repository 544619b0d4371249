/** How pages and mails mark what is paid for. The words are alternatives of a regex. */
import type { Element } from "../html/tree.ts";

/** What a banner is called. */
export const ADVERTISEMENT =
  "advertisement|anzeige|werbung|publicité|publicidad|advertentie|pubblicità|реклама|広告|广告";
/** What is said of a row or a story that is one. */
export const PAID = `${ADVERTISEMENT}|sponsored(?: (?:content|post|link))?|promoted|paid (?:post|content)|gesponsert|sponsorisé|patrocinado|gesponsord|sponsorizzato`;

const ADVERT_NAME = /(?:^|[\s_-])(?:ads?|advert\w*|sponsored)(?:$|\s)/i;
const TOPIC_NAME = /(?:^|\s)(?:tag|category)-\S+/g;

export function isNamedAdvert({ attribs }: Element): boolean {
  return attribs.class !== undefined && ADVERT_NAME.test(attribs.class.replace(TOPIC_NAME, ""));
}
