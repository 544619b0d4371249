/** The language of config files, declared once. Validation, suggestions, the XSD and the editor's completion come from here. */

export type ValueType =
  | "text"
  | "id"
  | "name"
  | "number"
  | "amount"
  | "ids"
  | "status"
  | "proxy"
  | "port"
  | "url"
  | "regex"
  | "flags"
  | "like"
  | "css"
  | "xpath"
  | "json"
  | "cron"
  | "zone"
  | "language"
  | "encoding"
  | "token"
  | "header"
  | "format";

export interface AttributeSpec {
  doc: string;
  /** A type, or the values that are allowed. */
  type: ValueType | readonly string[];
  required?: boolean;
  mayBeEmpty?: boolean;
}

export interface ElementSpec {
  doc: string;
  attributes: Record<string, AttributeSpec>;
  children: readonly string[];
  /** The element holds text of this type. */
  text?: ValueType;
  /** `${NAME}` is expanded in its attributes. */
  expands?: boolean;
}

const optional = (type: AttributeSpec["type"], doc: string): AttributeSpec => ({ type, doc });
const required = (type: AttributeSpec["type"], doc: string): AttributeSpec => ({ type, doc, required: true });
const BOOLEAN = ["true", "false"];

/** Each may be written as an attribute or, for CDATA, as a child element. */
export const MATCHERS = {
  start: optional("regex", "A regex at which a fragment begins. Alone, it runs to the next start."),
  end: optional("regex", "A regex at which a fragment ends. Alone, it is a separator."),
  regex: optional("regex", "A JavaScript regex. Each match is a fragment, and its named groups are fields."),
  like: optional("like", "HTML by example, with $name$ holes that become fields."),
  css: optional("css", "A CSS selector."),
  xpath: optional("xpath", "An XPath 1.0 expression."),
  json: optional("json", "A JSONPath, in which $ is the fragment."),
} as const;

const MATCHER_NAMES = Object.keys(MATCHERS);
const flags = optional("flags", 'Regex flags to add and, after "-", to remove: "i-s".');
const matching = {
  ...MATCHERS,
  flags,
  bounds: optional(
    ["both", "start", "end", "none"],
    "Which delimiters belong to the fragment: none for a field, else both.",
  ),
  lead: optional(BOOLEAN, "With start: the text before the first start is a fragment too."),
  until: optional(["next"], "With css or xpath: add the siblings up to the next match."),
};
const auto = optional(BOOLEAN, "Find the repeated structure: a page's main list, or a newsletter's stories.");

export const PATTERNS = ["section", "item", "field", "cut", "choose"];
/** What corrects a detected item. */
export const LESSONS = ["example", "not", "whole"];
export const SOURCES = ["web", "mail", "file", "merge"];
export const RULES = ["include", "exclude", "keyword", "clean", "fold", "script", "notify"];

/** InfoScraper's own files in feeds/ have these names. */
export const RESERVED_IDS = ["index", "status"];

const defaults = {
  schedule: optional("cron", "When to refresh, as a cron line. By default hourly, or every ten minutes for mail."),
  timezone: optional("zone", "The IANA zone of the schedule and of dates on pages. By default the machine's."),
  language: optional("language", "A language tag, such as de or en-GB. It also decides month names and day order."),
  keep: optional("number", "How many items the file holds (100), and more to keep a mail's stories together."),
  retain: optional(
    "number",
    "For how many days an item's text and files are stored once it has left the file. By default for ever.",
  ),
};
const part = optional(["html", "text"], "Which part of a mail to read. By default html, if there is one.");
const encoding = optional("encoding", "The character set, where the page states a wrong one or none.");
const look = optional("css", "A selector for rows like it, used once the title has left the page.");
const condition = {
  regex: optional("regex", "A regex, in place of the phrase."),
  flags,
  field: optional("name", "The field to look in. By default title and description."),
  below: optional("amount", "With field: its number must be less than this."),
  above: optional("amount", "With field: its number must be more than this."),
  falls: optional("amount", 'With field: its number must have fallen by this much, as in "5" or "10%".'),
  rises: optional("amount", 'With field: its number must have risen by this much, as in "5" or "10%".'),
};

export const LANGUAGE: Record<string, ElementSpec> = {
  feeds: {
    doc: "The root of a config file. Its attributes and rules apply to every feed of this file.",
    attributes: defaults,
    children: ["feed", "each", "mailbox", "server", "everywhere", ...RULES],
  },
  everywhere: { doc: "Rules for every feed of every file.", attributes: {}, children: RULES },
  feed: {
    doc: "One RSS file: its sources, patterns and rules.",
    attributes: {
      id: required("id", "The file's name: lower-case letters, digits and hyphens."),
      title: optional("text", "The feed's title. By default the source's."),
      description: optional("text", "A sentence about the feed. By default the source's."),
      link: optional("url", "The feed's home page. By default the source's address."),
      image: optional("url", "The feed's picture. By default the source's icon."),
      category: optional("text", 'Of a podcast: one of Apple\'s categories, such as "Technology".'),
      explicit: optional(BOOLEAN, "Of a podcast: whether it is for adults only."),
      ...defaults,
      changes: optional("text", "Field names: an item is published anew whenever one of them changes."),
      split: optional("name", "A field, such as sender: each of its values gets a feed of its own too."),
      empty: optional(["ok"], "Finding nothing is normal for this feed."),
    },
    children: [...SOURCES, "each", ...PATTERNS, "watch", ...RULES],
  },
  each: {
    doc: "Repeats the feeds or sources in it for each <with>.",
    attributes: {},
    children: ["with", "feed", ...SOURCES],
  },
  with: {
    doc: "A row of an <each>. Each attribute fills the holes of its name, such as $name$.",
    attributes: {},
    children: [],
  },
  server: {
    doc: "Where feeds/ is served. There may be only one.",
    attributes: {
      host: optional("text", "The address to listen on (INFOSCRAPER_HOST, or else 127.0.0.1)."),
      port: optional("port", "The port to listen on (8480)."),
      url: optional("url", "The public address of feeds/, without the token."),
      token: optional("token", "A secret folder name under which everything is served."),
      add: optional("token", "A second secret, under which feeds can be added on the page /<add>/add."),
    },
    children: [],
    expands: true,
  },
  mailbox: {
    doc: "An IMAP account, which is only ever read.",
    attributes: {
      id: required("id", "The name by which <mail> refers to it."),
      host: required("text", "The IMAP server."),
      port: optional("port", "By default 993 for tls, else 143."),
      security: optional(
        ["tls", "starttls", "none"],
        "How the connection is encrypted. By default tls; starttls on port 143.",
      ),
      user: required("text", "The login name."),
      password: optional("text", "The password, best as a variable from config/.env."),
      oauth: optional("text", "In place of a password: google, microsoft or an issuer's URL."),
      "client-id": optional("text", "The OAuth application's id."),
      "client-secret": optional("text", "The OAuth application's secret, if it has one."),
    },
    children: [],
    expands: true,
  },
  web: {
    doc: "A source on the web: HTML, text, JSON, or an RSS or Atom feed.",
    attributes: {
      url: required("url", "Its address."),
      encoding,
      render: optional(BOOLEAN, "Read the page as Chromium shows it after its scripts ran."),
      wait: optional("css", "With render: a selector to wait for."),
      pages: optional("number", "How many pages to read at most (1)."),
      method: optional(
        ["GET", "POST", "PUT", "get", "post", "put"],
        "The HTTP method: GET, or POST where there is a body.",
      ),
      body: optional("text", "The request's body, as JSON or as form data."),
      status: optional("status", "A status, such as 404, under which the page is read as if it were 200."),
      pause: optional("number", "The least seconds between requests to its host."),
      proxy: optional("proxy", "Its own HTTP or SOCKS proxy."),
      trusted: optional(BOOLEAN, "The add page writes false: its host may be private only if another <web> names it."),
    },
    children: ["header", "login", "next", ...PATTERNS, "watch"],
    expands: true,
  },
  header: {
    doc: "A request header, sent to this address's origin only.",
    attributes: { name: required("header", "The header's name."), value: required("text", "Its value.") },
    children: [],
    expands: true,
  },
  login: {
    doc: "Fills in and sends a login form, and again when its cookies expire.",
    attributes: {
      url: required("url", "The page with the form. The password goes to no other origin."),
      user: required("text", "The login name."),
      password: required("text", "The password, best as a variable from config/.env."),
    },
    children: [],
    expands: true,
  },
  next: {
    doc: "Finds the address of the next page. Without it, the page's own next link is used.",
    attributes: {
      ...matching,
      attribute: optional("text", "The attribute that holds the address."),
      value: optional("text", "Builds the address from $holes$; what the matcher found is $next$."),
    },
    children: MATCHER_NAMES,
  },
  mail: {
    doc: "The mails of a folder that meet all the conditions given.",
    attributes: {
      mailbox: optional("text", "The id of a <mailbox>. It may be left out where there is only one."),
      folder: optional("text", "The folder (INBOX)."),
      from: optional("text", "The sender's whole address, @ and a domain, or other text in the name or address."),
      to: optional("text", "The same, for To, Cc and Delivered-To."),
      subject: optional("text", "Text in the subject."),
      list: optional("text", "Text in List-Id."),
      part,
      since: optional("number", "How many days to read back at first (30)."),
      all: optional(BOOLEAN, "Also publish a list sender's other mail, such as receipts."),
    },
    children: PATTERNS,
    expands: true,
  },
  file: {
    doc: "A saved page, or a mail as .eml.",
    attributes: {
      path: required("text", "Its path, relative to this XML file."),
      url: optional("url", "The address that its links resolve against."),
      encoding,
      part,
    },
    children: [...PATTERNS, "watch"],
    expands: true,
  },
  merge: {
    doc: "The items of other feeds, as a source.",
    attributes: {
      feeds: optional(
        "ids",
        "Their ids, in which * stands for anything. By default all but merges. status stands for status.xml.",
      ),
    },
    children: [],
  },
  watch: {
    doc: "One thing, published at every change: by default a product's price and stock, or the page's main text.",
    attributes: matching,
    children: ["field", "cut", ...MATCHER_NAMES],
  },
  section: {
    doc: "Narrows the text for the patterns in it.",
    attributes: { ...matching, auto },
    children: [...PATTERNS, "example", "not", ...MATCHER_NAMES],
  },
  item: {
    doc: "Each match is an item, unless items nested in it match.",
    attributes: { ...matching, auto },
    children: [...PATTERNS, "follow", ...LESSONS, ...MATCHER_NAMES],
  },
  field: {
    doc: "Sets a field from its first match.",
    attributes: {
      name: required(
        "name",
        "title, link, description, date, author, category, image, enclosure, id, or a name of your own.",
      ),
      ...matching,
      attribute: optional("text", "Reads this attribute of the match, or of the fragment's root."),
      from: optional("name", "Matches inside this other field."),
      value: {
        ...optional("text", "Builds the field from $holes$. Empty means that there is none."),
        mayBeEmpty: true,
      },
      format: optional("format", "How a date is written, in Luxon's tokens: dd.MM.yy. For a description: markdown."),
      join: { ...optional("text", "Takes all matches, with this between them."), mayBeEmpty: true },
    },
    children: ["cut", "replace", ...MATCHER_NAMES],
  },
  replace: {
    doc: "Replaces each match in the field's text.",
    attributes: {
      regex: optional("regex", "What to replace."),
      flags,
      with: { ...optional("text", "What takes its place. Named groups and fields are $holes$."), mayBeEmpty: true },
    },
    children: ["regex"],
  },
  cut: {
    doc: "Removes each match, for later patterns and from the description.",
    attributes: matching,
    children: MATCHER_NAMES,
  },
  choose: { doc: "The first pattern in it that finds anything wins.", attributes: {}, children: PATTERNS },
  follow: {
    doc: "Fetches a new item's link, for the fields in it or else for the article's text.",
    attributes: {},
    children: ["field", "cut", "section", "choose"],
  },
  example: {
    doc: "With auto: the title of an item. It stands for all that look like it.",
    attributes: { look },
    children: [],
    text: "text",
  },
  not: {
    doc: "With auto: the title of something that is not an item. Rows like it are left out too.",
    attributes: { look },
    children: [],
    text: "text",
  },
  whole: {
    doc: "With auto, on mail: a sender whose issues are never split. That is its List-Id, or else its From address.",
    attributes: {},
    children: [],
    text: "text",
  },
  include: { doc: "Admits only items with this phrase.", attributes: condition, children: ["regex"], text: "text" },
  exclude: { doc: "Drops items with this phrase.", attributes: condition, children: ["regex"], text: "text" },
  keyword: {
    doc: "Highlights this word or phrase, and adds it as a category.",
    attributes: {
      regex: condition.regex,
      flags,
      flag: optional("text", "Put before the title of an item that has it."),
    },
    children: ["regex"],
    text: "text",
  },
  clean: {
    doc: "Chooses the HTML tags that descriptions retain.",
    attributes: { keep: { ...optional("text", "Tag names. Empty gives plain text."), mayBeEmpty: true } },
    children: [],
  },
  fold: {
    doc: "Puts the end of a long description behind a show/hide control.",
    attributes: { after: required("number", "How many characters stay in view.") },
    children: [],
  },
  script: {
    doc: "An ES module of yours, which exports filter, onChange or both.",
    attributes: { src: required("text", "Its path, relative to this XML file.") },
    children: [],
  },
  notify: {
    doc: "Posts each new item to a service, but none of a first import.",
    attributes: {
      url: required("url", "Where to post, best as a variable from config/.env."),
      format: optional(["json", "ntfy", "slack", "discord"], "The form of the message. By default json."),
      body: optional("text", "In place of a format: JSON or form data to post, with the item's fields as $holes$."),
    },
    children: ["header"],
    expands: true,
  },
  ...Object.fromEntries(
    Object.entries(MATCHERS).map(([name, { doc, type }]) => [
      name,
      { doc, attributes: {}, children: [], text: type as ValueType },
    ]),
  ),
};
