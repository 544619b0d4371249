/** The present format. A change is a new format: see migrations.ts. */

const OF_FEED = "feed TEXT NOT NULL REFERENCES feeds (id) ON DELETE CASCADE ON UPDATE CASCADE";
const OF_ITEM = "REFERENCES items ON DELETE CASCADE";

export const SCHEMA = `
  CREATE TABLE feeds (
    number INTEGER PRIMARY KEY AUTOINCREMENT, -- its term in the search index
    id TEXT NOT NULL UNIQUE,
    version TEXT,                          -- of the definition that last ran
    rules TEXT,                            -- of the rules that gave the items' verdicts
    screened TEXT,                         -- of the definition by which its stored mails were screened
    runs INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,   -- counts changes to what is shown
    published TEXT,                        -- stands for the files in feeds/; NULL while there are none
    shown INTEGER NOT NULL DEFAULT 0,      -- items in the file
    title TEXT,
    last_run INTEGER,
    last_new INTEGER,
    next_run INTEGER NOT NULL DEFAULT 0,
    set_back INTEGER,                      -- when the clock was last found to be behind the run before
    failures INTEGER NOT NULL DEFAULT 0,
    failing_since INTEGER,
    error TEXT
  ) STRICT;
  CREATE INDEX feeds_by_next_run ON feeds (next_run);
  CREATE INDEX feeds_by_last_run ON feeds (last_run);
  CREATE INDEX feeds_unpublished ON feeds (number) WHERE published IS NULL;

  CREATE TABLE sources (${OF_FEED}, key TEXT NOT NULL, state TEXT NOT NULL, PRIMARY KEY (feed, key)) STRICT, WITHOUT ROWID;

  CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ${OF_FEED},
    guid TEXT NOT NULL,
    source TEXT NOT NULL,
    mail TEXT,
    origin INTEGER ${OF_ITEM},             -- of a merge's item: the member's item that it stands for
    run INTEGER NOT NULL,                  -- the refresh in which it arrived
    arrived INTEGER NOT NULL,              -- 0 in a source's first import
    date INTEGER NOT NULL,                 -- pubDate
    state TEXT NOT NULL CHECK (state IN (
      'waiting',                           -- for its link to be followed
      'new', 'admitted', 'dropped',        -- by the rules
      'withdrawn', 'screened', 'expired',  -- hidden: by an edit, by its mail's conditions, by "retain"
      'erased'                             -- by "retain". Only what it is known by is left
    )),
    due INTEGER NOT NULL DEFAULT 1,        -- the rules have yet to see it as it is
    is_news INTEGER NOT NULL DEFAULT 0,    -- worth a push
    left_at INTEGER,                       -- since when it is out of its feed's file
    hidden_on INTEGER,                     -- in upkeep.days; NULL if it is not to be erased
    hidden_by TEXT,                        -- the setting whose return brings it back
    traits TEXT NOT NULL DEFAULT '{}',
    measure TEXT,                          -- what its enclosure's server said
    earlier TEXT,                          -- of one that came anew under "changes": what its fields were
    fields TEXT NOT NULL DEFAULT '{}',     -- as extracted
    followed TEXT,                         -- what its link gave
    shown TEXT,                            -- as the rules left them
    CHECK (state != 'admitted' OR shown NOT NULL),
    CHECK (state != 'erased' OR coalesce(earlier, followed, shown) IS NULL)
  ) STRICT;
  CREATE UNIQUE INDEX items_by_guid ON items (feed, guid);
  CREATE INDEX items_in_order ON items (feed, run, date, id, state, due) WHERE state = 'admitted' OR due AND state IN ('new', 'dropped');
  CREATE INDEX items_due ON items (feed, state, mail) WHERE due;
  CREATE INDEX items_by_arrival ON items (feed, arrived);
  CREATE INDEX items_by_leaving ON items (feed, left_at) WHERE state != 'erased';
  CREATE INDEX items_by_mail ON items (feed, mail, state) WHERE mail NOT NULL;
  CREATE INDEX items_by_origin ON items (origin, feed) WHERE origin NOT NULL;
  CREATE INDEX items_hidden ON items (feed, state) WHERE state IN ('withdrawn', 'screened', 'expired');

  -- Every key under which an item is found. With the feed first, one refresh writes to few pages.
  CREATE TABLE keys (${OF_FEED}, key TEXT NOT NULL, item INTEGER NOT NULL, PRIMARY KEY (feed, key, item)) STRICT, WITHOUT ROWID;

  -- A page or a mail, as one source last read it.
  CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    ${OF_FEED},
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    hash TEXT NOT NULL,
    version TEXT NOT NULL,
    patterns_version TEXT,                 -- of a mail: the patterns that split it. NULL where only its version is known
    release TEXT,
    run INTEGER NOT NULL,
    arrived INTEGER NOT NULL,
    UNIQUE (feed, key, source)
  ) STRICT;

  -- The items that it gave then.
  CREATE TABLE rows (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    item INTEGER NOT NULL ${OF_ITEM},
    place INTEGER NOT NULL,
    PRIMARY KEY (document, item)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX rows_by_item ON rows (item);

  CREATE TABLE mails (
    ${OF_FEED},
    key TEXT NOT NULL,
    published TEXT,                        -- stands for its page in feeds/
    cleaning INTEGER NOT NULL DEFAULT 0,   -- the edition of the rules of privacy that last cleaned it
    delivery TEXT,                         -- its folder, and the headers that conditions look at
    remains TEXT,                          -- once "retain" has erased it: its date, and hashes of its subject and text
    headers TEXT,
    page TEXT,
    PRIMARY KEY (feed, key),
    CHECK ((page IS NULL) != (remains IS NULL))
  ) STRICT;
  CREATE INDEX mails_by_cleaning ON mails (feed, cleaning) WHERE page NOT NULL;

  CREATE TABLE attachments (
    feed TEXT NOT NULL,
    mail TEXT NOT NULL,
    file TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (feed, mail, file),
    FOREIGN KEY (feed, mail) REFERENCES mails ON DELETE CASCADE ON UPDATE CASCADE
  ) STRICT;

  -- The feeds into which "split" divides one, and their items.
  CREATE TABLE parts (
    id INTEGER PRIMARY KEY,
    ${OF_FEED},
    value TEXT NOT NULL,
    name TEXT NOT NULL,                    -- of its files
    title TEXT,                            -- NULL until it is first published
    shown INTEGER NOT NULL DEFAULT 0,
    published TEXT,
    UNIQUE (feed, value),
    UNIQUE (feed, name)
  ) STRICT;
  CREATE TABLE entries (
    part INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE,
    run INTEGER NOT NULL,
    date INTEGER NOT NULL,
    item INTEGER NOT NULL ${OF_ITEM},
    PRIMARY KEY (part, run, date, item)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX entries_by_item ON entries (item);

  -- What is still to be done for an item, and is tried again if it fails.
  CREATE TABLE jobs (
    item INTEGER NOT NULL ${OF_ITEM},
    kind TEXT NOT NULL CHECK (kind IN ('follow', 'measure', 'announce', 'upgrade')),
    ${OF_FEED},
    failures INTEGER NOT NULL DEFAULT 0,
    task TEXT NOT NULL DEFAULT '{}',
    PRIMARY KEY (item, kind)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX jobs_by_feed ON jobs (feed, kind);

  -- The items that were ever admitted, in the order in which what they show last changed. Merges and search follow it.
  CREATE TABLE log (seq INTEGER PRIMARY KEY AUTOINCREMENT, item INTEGER NOT NULL UNIQUE ${OF_ITEM}, feed INTEGER NOT NULL) STRICT;

  -- An item's rank is its rowid in the search index: its date, made unique, so that the index itself has the newest last.
  CREATE TABLE ranks (rank INTEGER PRIMARY KEY, item INTEGER UNIQUE REFERENCES items ON DELETE SET NULL) STRICT;
  CREATE VIRTUAL TABLE search USING fts5 (terms, content = '', contentless_delete = 1, tokenize = ascii);

  -- The items of status.xml, and the troubles that one has told of and that still last.
  CREATE TABLE notices (id INTEGER PRIMARY KEY AUTOINCREMENT, date INTEGER NOT NULL, title TEXT NOT NULL, text TEXT NOT NULL, code TEXT) STRICT;
  CREATE TABLE incidents (subject TEXT PRIMARY KEY, causes TEXT NOT NULL) STRICT, WITHOUT ROWID;

  -- One row, for what is done for all feeds together.
  CREATE TABLE upkeep (
    indexed_to INTEGER NOT NULL DEFAULT 0, -- in the log
    erasures INTEGER NOT NULL DEFAULT 0,   -- how often something was erased, and how often that was when its traces last went
    wiped INTEGER NOT NULL DEFAULT 0,
    days INTEGER NOT NULL DEFAULT 0,       -- on how many different days the program has run, and the last few of them
    dates TEXT NOT NULL DEFAULT ''
  ) STRICT;
  INSERT INTO upkeep DEFAULT VALUES;

  CREATE TRIGGER item_changed AFTER UPDATE OF state, shown, date ON items
  WHEN 'admitted' IN (old.state, new.state) AND (new.state, new.shown, new.date) IS NOT (old.state, old.shown, old.date) BEGIN
    DELETE FROM log WHERE item = new.id;
    INSERT INTO log (item, feed) SELECT new.id, number FROM feeds WHERE id = new.feed;
  END;
`;
