/** How pages and mails mark what is paid for. The words are alternatives of a regex. */
import { type Element, isText } from "../html/tree.ts";

/** What a banner is called. */
export const ADVERTISEMENT =
  "advertisement|anzeige|werbung|publicité|publicidad|advertentie|pubblicità|реклама|広告|广告";
/** What is said of a row or a story that is one. */
export const PAID = `${ADVERTISEMENT}|sponsored(?: (?:content|post|link))?|promoted|paid (?:post|content)|gesponsert|sponsorisé|patrocinado|gesponsord|sponsorizzato`;

const ADVERT_NAME = /(?:^|[\s_-])(?:ads?|advert\w*|sponsored)(?:$|\s)/i;
const TOPIC_NAME = /(?:^|\s)(?:tag|category)-\S+/g;
const SAYS_PAID = new RegExp(`^\\W{0,2}(?:${PAID})(?:\\W{0,2}$|\\W*[:|\\])–—-]| by )`, "i");

export function isMarkedAsAdvert({ attribs, children }: Element): boolean {
  return (
    ADVERT_NAME.test(`${attribs.class?.replace(TOPIC_NAME, "")} ${attribs.rel}`) ||
    children.some((node) => isText(node) && SAYS_PAID.test(node.data.trim()))
  );
}
