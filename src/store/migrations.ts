/**
 * Each entry takes the database from the version before it to its own, which is its position, counted from 1.
 * A released entry never changes: add another, and a populated fixture of it under test/fixtures/databases.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE feeds (
    id TEXT PRIMARY KEY,
    version TEXT,                          -- of the definition that last ran
    rules TEXT,                            -- of the rules that gave the items' verdicts
    runs INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,   -- counts changes to what is shown
    published TEXT,                        -- stands for the files in feeds/; NULL while there are none
    shown INTEGER NOT NULL DEFAULT 0,      -- items in the file
    title TEXT,
    last_run INTEGER,
    last_new INTEGER,
    next_run INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    error TEXT
  ) STRICT;
  CREATE INDEX feeds_by_next_run ON feeds (next_run);
  CREATE INDEX feeds_by_last_run ON feeds (last_run);

  CREATE TABLE sources (
    feed TEXT NOT NULL,
    key TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (feed, key)
  ) STRICT, WITHOUT ROWID;

  -- A page or a mail, as one source last read it.
  CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    feed TEXT NOT NULL,
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    hash TEXT NOT NULL,
    recipe TEXT NOT NULL,
    run INTEGER NOT NULL,
    arrived INTEGER NOT NULL,
    UNIQUE (feed, source, key)
  ) STRICT;

  CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    feed TEXT NOT NULL,
    guid TEXT NOT NULL,
    source TEXT NOT NULL,
    mail TEXT,
    run INTEGER NOT NULL,                  -- the refresh in which it arrived
    arrived INTEGER NOT NULL,              -- 0 in a source's first import
    date INTEGER NOT NULL,                 -- pubDate
    stated TEXT,                           -- the absolute date that it last showed
    has_id INTEGER NOT NULL,
    has_link INTEGER NOT NULL,
    shares_link INTEGER NOT NULL,
    print TEXT NOT NULL,                   -- differs when it was edited
    withdrawn INTEGER NOT NULL DEFAULT 0,  -- edited patterns no longer give it
    due INTEGER NOT NULL DEFAULT 1,        -- the rules have yet to see it as it is
    admitted INTEGER,                      -- NULL until they first have
    unannounced INTEGER NOT NULL,
    follow_failures INTEGER NOT NULL DEFAULT 0,
    follow TEXT,                           -- NULL once its link is read or given up
    followed TEXT,
    fields TEXT NOT NULL,
    shown TEXT
  ) STRICT;
  CREATE UNIQUE INDEX items_by_guid ON items (feed, guid);
  CREATE INDEX items_in_order ON items (feed, run, date, id, due, admitted, arrived)
    WHERE (due OR admitted) AND NOT withdrawn AND follow IS NULL;
  CREATE INDEX items_due ON items (feed, admitted, mail) WHERE due;
  CREATE INDEX items_by_arrival ON items (feed, arrived);
  CREATE INDEX items_to_follow ON items (feed) WHERE follow IS NOT NULL;
  CREATE INDEX items_to_announce ON items (feed) WHERE unannounced AND admitted;
  CREATE INDEX items_of_mails ON items (feed, mail) WHERE mail IS NOT NULL AND admitted AND NOT withdrawn;

  -- Every key under which an item was ever seen. With the feed first, one refresh writes to few pages.
  CREATE TABLE keys (
    feed TEXT NOT NULL,
    key TEXT NOT NULL,
    item INTEGER NOT NULL,
    PRIMARY KEY (feed, key, item)
  ) STRICT, WITHOUT ROWID;

  -- The items that a document gave when it was last read.
  CREATE TABLE sightings (
    document INTEGER NOT NULL,
    item INTEGER NOT NULL,
    mark TEXT,                             -- NULL if it cannot be recognised apart from the page's other items
    PRIMARY KEY (document, item)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX sightings_by_item ON sightings (item);

  CREATE TABLE mails (
    feed TEXT NOT NULL,
    key TEXT NOT NULL,
    published TEXT,                        -- stands for its page in feeds/
    page TEXT NOT NULL,
    PRIMARY KEY (feed, key)
  ) STRICT;

  CREATE TABLE attachments (
    feed TEXT NOT NULL,
    mail TEXT NOT NULL,
    file TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (feed, mail, file)
  ) STRICT;

  -- The items of status.xml, and the troubles that one has told of and that still last.
  CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    date INTEGER NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    code TEXT
  ) STRICT;

  CREATE TABLE incidents (
    subject TEXT PRIMARY KEY,
    causes TEXT NOT NULL
  ) STRICT, WITHOUT ROWID;
  `,
  `
  -- What an item is compared by. While "content" is NULL, the feed's next refresh works it all out from "fields".
  ALTER TABLE items ADD COLUMN given_id TEXT;
  ALTER TABLE items ADD COLUMN link TEXT;
  ALTER TABLE items ADD COLUMN title TEXT;
  ALTER TABLE items ADD COLUMN content TEXT;
  ALTER TABLE items ADD COLUMN words TEXT;
  UPDATE items SET given_id = iif(has_id, fields ->> 'id', NULL), link = iif(has_link, fields ->> 'link', NULL);
  ALTER TABLE items DROP COLUMN has_id;
  ALTER TABLE items DROP COLUMN has_link;
  CREATE INDEX items_without_content ON items (feed) WHERE content IS NULL;

  ALTER TABLE sightings DROP COLUMN mark;
  ALTER TABLE sightings ADD COLUMN place INTEGER NOT NULL DEFAULT 0;

  -- Of a mail: the patterns that split it. NULL where only its recipe is known.
  ALTER TABLE documents ADD COLUMN approach TEXT;
  ALTER TABLE documents ADD COLUMN release TEXT;
  CREATE INDEX documents_by_key ON documents (feed, key);

  -- When the clock was last found to be behind the run before.
  ALTER TABLE feeds ADD COLUMN set_back INTEGER;

  -- The version of the definition by which its stored mails were screened. An item that this left out has withdrawn = 2.
  ALTER TABLE feeds ADD COLUMN screened TEXT;

  -- How a stored mail came: its folder, and the headers that conditions look at.
  CREATE TABLE deliveries (
    feed TEXT NOT NULL,
    key TEXT NOT NULL,
    delivery TEXT NOT NULL,
    PRIMARY KEY (feed, key)
  ) STRICT, WITHOUT ROWID;

  -- What is needed to clean a mail again, and the edition of the rules that last did.
  ALTER TABLE mails ADD COLUMN headers TEXT;
  ALTER TABLE mails ADD COLUMN cleaning INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX mails_by_cleaning ON mails (feed, cleaning);
  CREATE INDEX items_by_mail ON items (feed, mail) WHERE mail IS NOT NULL;

  -- The feeds into which "split" divides one.
  CREATE TABLE parts (
    id INTEGER PRIMARY KEY,
    feed TEXT NOT NULL,
    value TEXT NOT NULL,
    name TEXT NOT NULL,                    -- of its files
    title TEXT,                            -- NULL until it is first published
    shown INTEGER NOT NULL DEFAULT 0,
    published TEXT,
    UNIQUE (feed, value),
    UNIQUE (feed, name)
  ) STRICT;

  CREATE TABLE part_items (
    part INTEGER NOT NULL,
    run INTEGER NOT NULL,
    date INTEGER NOT NULL,
    item INTEGER NOT NULL,
    revision INTEGER NOT NULL,             -- the feed's, when the rules last saw the item
    PRIMARY KEY (part, run, date, item)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX part_items_by_item ON part_items (item);
  `,
  `
  -- Of an item that came anew under "changes": what its fields were.
  ALTER TABLE items ADD COLUMN earlier TEXT;

  -- Whether it is worth a push, and who has heard of it while it is still unannounced.
  ALTER TABLE items ADD COLUMN is_news INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE items ADD COLUMN told TEXT NOT NULL DEFAULT '';

  -- Of a merge's item: the item that it stands for, that one's feed, and its place in the log when it was last followed.
  -- One whose link another member brought first has withdrawn = 3.
  ALTER TABLE items ADD COLUMN origin INTEGER;
  ALTER TABLE items ADD COLUMN member TEXT;
  ALTER TABLE items ADD COLUMN origin_seq INTEGER;
  CREATE INDEX items_by_origin ON items (origin, feed) WHERE origin NOT NULL;
  CREATE INDEX items_merged_by_link ON items (feed, link) WHERE origin NOT NULL;

  -- The items that were ever admitted, in the order in which what they show last changed.
  CREATE TABLE item_log (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    item INTEGER NOT NULL UNIQUE,
    feed TEXT NOT NULL
  ) STRICT;
  INSERT INTO item_log (item, feed) SELECT id, feed FROM items WHERE admitted ORDER BY id;

  CREATE TRIGGER item_changed AFTER UPDATE OF shown, withdrawn ON items
  WHEN new.shown IS NOT old.shown OR (new.admitted AND new.withdrawn != old.withdrawn) BEGIN
    INSERT OR REPLACE INTO item_log (item, feed) VALUES (new.id, new.feed);
  END;

  -- What is erased leaves its merges at once.
  CREATE TRIGGER item_erased AFTER DELETE ON items BEGIN
    DELETE FROM item_log WHERE item = old.id;
    DELETE FROM items WHERE origin = old.id;
  END;
  CREATE TRIGGER merged_item_erased AFTER DELETE ON items WHEN old.origin NOT NULL BEGIN
    DELETE FROM part_items WHERE item = old.id;
    UPDATE items SET withdrawn = 0, due = 1, admitted = NULL
      WHERE origin NOT NULL AND feed = old.feed AND link = old.link AND withdrawn = 3;
    UPDATE feeds SET revision = revision + 1 WHERE id = old.feed;
  END;

  -- The recordings whose source gave no length, and what their servers said.
  CREATE TABLE enclosures (
    item INTEGER PRIMARY KEY,
    feed TEXT NOT NULL,
    url TEXT NOT NULL,
    length INTEGER,
    type TEXT,
    tries_left INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX enclosures_to_ask ON enclosures (feed) WHERE tries_left > 0;
  CREATE TRIGGER enclosure_erased AFTER DELETE ON items BEGIN
    DELETE FROM enclosures WHERE item = old.id;
  END;
  `,
  `
  -- When the first of its present run of failures was.
  ALTER TABLE feeds ADD COLUMN failing_since INTEGER;

  -- The keys of its pages' sources, as of when those that had left it were last settled.
  ALTER TABLE feeds ADD COLUMN sources TEXT;

  -- The list or the address together with which an edit withdrew it.
  ALTER TABLE items ADD COLUMN withdrawn_with TEXT;
  CREATE INDEX items_withdrawn ON items (feed) WHERE withdrawn = 1;

  -- One row, for what is done for all feeds together.
  CREATE TABLE upkeep (
    indexed_to INTEGER NOT NULL DEFAULT 0, -- in item_log
    erasures INTEGER NOT NULL DEFAULT 0,   -- how often something was erased, and how often that was when its traces last went
    wiped INTEGER NOT NULL DEFAULT 0,
    expired_at INTEGER,                    -- when items last expired, and a hash of the feeds' settings then
    terms TEXT
  ) STRICT;
  INSERT INTO upkeep DEFAULT VALUES;

  -- The search index. Its rowid is an item's rank: its date, made unique, so that the index itself has the newest last.
  CREATE VIRTUAL TABLE search_terms USING fts5 (terms, content = '', contentless_delete = 1, tokenize = ascii);
  CREATE TABLE search_items (
    rank INTEGER PRIMARY KEY,
    item INTEGER UNIQUE                    -- NULL while its terms wait to be deleted
  ) STRICT;
  CREATE TABLE search_feeds (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    feed TEXT NOT NULL UNIQUE
  ) STRICT;
  CREATE INDEX feeds_unpublished ON feeds (id) WHERE published IS NULL;
  CREATE TRIGGER found_item_erased AFTER DELETE ON items BEGIN
    UPDATE search_items SET item = NULL WHERE item = old.id;
  END;
  CREATE TRIGGER found_item_redated AFTER UPDATE OF date ON items WHEN new.admitted AND new.date != old.date BEGIN
    INSERT OR REPLACE INTO item_log (item, feed) VALUES (new.id, new.feed);
  END;

  -- Since when it is out of its feed's file, and whether "retain" has erased its text.
  ALTER TABLE items ADD COLUMN left_at INTEGER;
  ALTER TABLE items ADD COLUMN expired INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX items_by_leaving ON items (feed, left_at, expired) WHERE NOT expired;

  -- An expired item follows its source in what it is known by, but gets no text again and meets no rule.
  CREATE TRIGGER expired_item_changed BEFORE UPDATE OF fields, shown, follow, followed, due, admitted ON items
  WHEN old.expired BEGIN
    UPDATE items SET (source, shares_link, given_id, link, content, stated, print) =
      (new.source, new.shares_link, new.given_id, new.link, new.content, new.stated, new.print) WHERE id = old.id;
    SELECT RAISE(IGNORE);
  END;

  CREATE TABLE expired_mails (
    feed TEXT NOT NULL,
    key TEXT NOT NULL,
    remains TEXT NOT NULL,                 -- its date, and hashes of its subject and text
    PRIMARY KEY (feed, key)
  ) STRICT, WITHOUT ROWID;

  -- How many items it has stored, and the bytes of their text and of its mails.
  ALTER TABLE feeds ADD COLUMN stored INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE feeds ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
  UPDATE feeds SET stored = (SELECT count(*) FROM items WHERE feed = feeds.id);
  CREATE TRIGGER item_counted AFTER INSERT ON items BEGIN
    UPDATE feeds SET stored = stored + 1 WHERE id = new.feed;
  END;
  CREATE TRIGGER item_uncounted AFTER DELETE ON items BEGIN
    UPDATE feeds SET stored = stored - 1 WHERE id = old.feed;
  END;
  ${weighed("items", ["fields", "shown", "followed", "words"])}
  ${weighed("mails", ["page"])}
  ${weighed("attachments", ["content"])}
  `,
];

/** Keeps the bytes of a table's columns in `feeds.bytes`. It is part of the entries that use it, and so never changes. */
function weighed(table: string, columns: string[]): string {
  const bytes = (row: string) => `(${columns.map((name) => `ifnull(octet_length(${row}.${name}), 0)`).join(" + ")})`;
  return `
  UPDATE feeds SET bytes = bytes + (SELECT ifnull(sum(${bytes(table)}), 0) FROM ${table} WHERE feed = feeds.id);
  CREATE TRIGGER ${table}_added AFTER INSERT ON ${table} BEGIN
    UPDATE feeds SET bytes = bytes + ${bytes("new")} WHERE id = new.feed;
  END;
  CREATE TRIGGER ${table}_resized AFTER UPDATE OF ${columns.join(", ")} ON ${table} BEGIN
    UPDATE feeds SET bytes = bytes + ${bytes("new")} - ${bytes("old")} WHERE id = new.feed;
  END;
  CREATE TRIGGER ${table}_removed AFTER DELETE ON ${table} BEGIN
    UPDATE feeds SET bytes = bytes - ${bytes("old")} WHERE id = old.feed;
  END;`;
}
