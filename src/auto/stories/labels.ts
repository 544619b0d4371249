import { ADVERTISEMENT, PAID } from "../../layout/adverts.ts";
import { anyOf, anywhere, exactly, startingWith } from "../../layout/phrases.ts";
import { MAIL } from "../../mail/wording.ts";

const SPONSOR =
  anyOf(`(?:(?:our|featured|today's|this week's|newsletter|primary) )?sponsor(?:s|ed|ship)?(?: (?:link|post|content|message|section|story|job)s?)?
  ${PAID}|advertorial|ads?|classifieds?(?: ads)?|(?:paid|partner|promoted) (?:post|content|promotion|message|link|advertisement|placement)|(?:sponsor|partner) spotlight
  contenu (?:partenaire|sponsorisé)|contenido patrocinado`);

export const BANNER_LABEL = exactly(`${ADVERTISEMENT}|ads?`);
export const SPONSOR_LABEL = exactly(SPONSOR);

/** Such a label set off beside a title, or at the end of a byline. */
export const SPONSOR_TAG = new RegExp(
  anyOf(`[([] ?(?:${SPONSOR}|sponsored by .{1,40}) ?[)\\]]
    【(?:PR|AD|広告|广告|廣告)】
    ^\\W{0,4}${SPONSOR} ?(?:[:|·•]|[–—-] )
    [|·•–—#/] ?${SPONSOR}\\W{0,3}$`),
  "iu",
);

/** Marks a block as paid for, wherever in it it stands. */
export const SPONSOR_NOTE =
  anywhere(`(?:^|^(?:this|today's) .{0,30}is |${MAIL} (?:\\S+ ){0,3})sponsored (?:in part )?by|brought to you (?:in part )?by|^thanks? .{1,50} for sponsoring|from our (?:sponsor|partner|advertiser)
  ^this is (?:an? )?(?:sponsored|paid|advertis)
  ^thanks? (?:you )?to our (?:\\w+ )?(?:sponsor|partner)|^(?:sponsorisé par|patrocinado por|gesponsord door|gesponsert von)`);

/** Marks the block below it as paid for. */
export const SPONSOR_OPENER =
  startingWith(`(?:.{0,30} is )?(?:presented|supported|powered) by|together with|from our friends at
  in (?:partnership|association|collaboration) with|a (?:quick )?(?:message|word) from(?! (?:the|our|your) (?:editor|ceo|founder|president|director|team)| me\\b| us\\b)
  präsentiert von|présenté par|en partenariat avec|(?:presentado|ofrecido) por|aangeboden door`);

/** The start of a heading or a line by which a newsletter promotes or explains itself. */
export const HOUSEKEEPING =
  startingWith(`(?:want to |interested in )?(?:advertis(?:e|ing)|sponsor(?:ing)?) (?:with|here|this|us|our)
  (?:want to|interested in) (?:advertis|sponsor)\\w*|(?:work|partner) with (?:us|me)|become a (?:sponsor|member|paid)|upgrade to (?:paid|premium)
  support (?:us|(?:this|our) ${MAIL})|(?:was|were|did) (?:this|you|someone|a friend).{0,25}forward\\w*|forwarded this
  refer (?:a|your) friends?|share (?:this|the) (?:${MAIL}|love)|.{0,30}tell your friends|spread the word|invite (?:your )?friends
  (?:like|love|enjoy(?:ed|ing)?) (?:this|today's) ${MAIL}|(?:how|what)(?: did|'d) you (?:like|think)|rate (?:this|today's)
  thanks? (?:you )?for reading|that's (?:all|it) for (?:today|this|now)|(?:follow|connect with|contact) us|about (?:us|this ${MAIL})
  (?:download|get) (?:the|our) app|how to (?:un)?subscribe$|(?:subscription|administrative) info\\w*|administrivia|impressum
  you (?:currently )?have \\d+ referrals?|digest footer|end of .{1,60} digest`);

export const CONTENTS =
  exactly(`(?:table of )?contents|in (?:this|today's) ${MAIL}|(?:today's|this week's) (?:topics|contents)
  inhalt|sommaire|índice|inhoud`);

/** Headings of the teasers and notes that follow an essay. */
export const AFTERTHOUGHT = exactly(`keep reading|related(?: posts| articles)?|you (?:might|may) also like
  (?:recent|previous|past) (?:posts|issues)|recent articles|footnotes|references|sources`);

/** The first word of a text that needs the one before it. */
export const CARRIES_ON = startingWith(
  "but|so|and|yet|however|instead|still|then|now that|of course|which|that said|all (?:of )?this|aber|doch|mais|donc|pero|maar",
);

/** A subject or a masthead that names one of a series. */
export const ISSUE_NAME =
  /#\s?\d|\b(?:issue|no|nr|vol)\.? ?\d|\b(?:digest|weekly|daily|monthly|round-?up|briefing|bulletin|newsletter|this week|links)\b/i;
