import { join } from "node:path";
import { count } from "../base/log.ts";
import { writeWhole } from "../base/write-file.ts";
import type { DatedNotice } from "../model/index.ts";
import { dotted, page, searchForm } from "./layout.ts";
import { byTitle, COLUMNS, type Listing, outline } from "./listing.ts";
import { type Markup, markup } from "./markup.ts";
import { headlines, noticeInFull } from "./notices.ts";
import { STATUS_TITLE } from "./status.ts";

export interface Directory {
  address: string;
  listings: readonly Listing[];
  mistakes: readonly string[];
  /** All that status.xml holds, and those of them that are news. */
  notices: readonly DatedNotice[];
  news: readonly DatedNotice[];
  /** For the notices. */
  timezone: string;
  hasSearch: boolean;
}

/** Writes index.html, with what needs attention first, and index.opml. */
export function writeDirectory(folder: string, directory: Directory): void {
  writeWhole(join(folder, "index.opml"), toOpml(directory));
  writeWhole(join(folder, "index.html"), page({ title: "Feeds", language: "en", feed: "status.xml" }, body(directory)));
}

function toOpml({ address, listings }: Directory): string {
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
<head><title>InfoScraper</title></head>
<body>
${listings.map(({ outlines }) => outlines)}${outline(STATUS_TITLE, `${address}status.xml`, `${address}index.html`)}</body>
</opml>
`.markup;
}

function body(directory: Directory): Markup {
  const { listings, mistakes, notices, news, timezone } = directory;
  const troubles = [
    ...mistakes.map((mistake) => markup`<p class="error">${mistake}</p>\n`),
    ...listings
      .filter(({ isInTrouble }) => isInTrouble)
      .sort(byUrgency)
      .map(({ html }) => html),
  ];
  const others = listings.filter(({ isInTrouble }) => !isInTrouble).sort((a, b) => byTitle(a.health, b.health));
  const rows = others.map(({ html }) => html);
  const table = markup`<table class="feeds">\n<thead>${COLUMNS}</thead>\n${rows}</table>`;
  const log = notices.map((notice) => noticeInFull(notice, timezone));
  return markup`${header(directory)}
${troubles.length > 0 && section("attention", "Needs attention", troubles)}
${news.length > 0 && section("news", "This week", headlines(news, timezone))}
${rows.length > 0 && section("feeds", rows.length < listings.length ? "Other feeds" : "All feeds", table)}
${section("subscribe", "Subscribe", listings.length > 0 ? subscription(listings) : NO_FEEDS)}
${log.length > 0 && section("notices", "Notices", log)}`;
}

function header({ listings, notices, hasSearch }: Directory): Markup {
  const failing = listings.filter(({ health }) => health.error).length;
  const facts = dotted(
    count(listings.length, "feed"),
    failing > 0 && markup`<span class="bad">${failing} failing</span>`,
    hasSearch && markup`<a href="search">Latest</a>`,
    markup`<a href="#subscribe">Subscribe</a>`,
    notices.length > 0 && markup`<a href="#notices">Notices</a>`,
  );
  return markup`<header>
<h1>Feeds</h1>
<p class="note">${facts}</p>
${hasSearch && searchForm("Search all feeds")}
</header>`;
}

const section = (id: string, title: string, content: Markup | Markup[]) =>
  markup`<section id="${id}">\n<h2>${title}</h2>\n${content}</section>`;

const NO_FEEDS = markup`<p>There are no feeds yet. Add one with <code>infoscraper add</code> or <code>infoscraper edit</code>.</p>`;

function subscription(listings: readonly Listing[]): Markup {
  const missing = listings.filter(({ health }) => !health.isPublished).length;
  return markup`<p>Import <a href="index.opml" download>index.opml</a> into your reader to subscribe to them all, and to <a href="status.xml">status.xml</a>, which tells you when one breaks.</p>
${missing > 0 && markup`<p class="note">It lacks ${count(missing, "feed")} with no file yet, so import it again later.</p>`}`;
}

/** Failures before hints, and the oldest first. An earlier release stored no date, so one without is the oldest. */
function byUrgency({ health: a }: Listing, { health: b }: Listing): number {
  return Number(!a.error) - Number(!b.error) || (a.failingSince ?? 0) - (b.failingSince ?? 0);
}
