import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeHome, setClock, until } from "../support/home.ts";
import { mailOf } from "../support/mail.ts";
import { freePort } from "../support/ports.ts";
import { watchedSite } from "../support/watched-site.ts";
import { answer, listOf } from "../support/web.ts";
import { linksOn, stampOf, textOn } from "./pages.ts";

test("a feed's pages say that it fails, are written once for that, and its RSS files not at all", async () => {
  setClock("2030-01-01T10:00Z");
  const { home, show, serve } = await watchedSite({ attributes: 'split="title"' });
  const [pages, files] = ["html", "xml"].map((ending) => [`f.${ending}`, `f/by/a.${ending}`]);
  const stamps = (paths) => paths.map((path) => stampOf(home, path));
  await show("A");
  const [working, rss] = [pages.map((path) => home.read(`feeds/${path}`)), stamps(files)];

  setClock("2030-01-01T11:00Z");
  await serve(answer(404));
  for (const path of pages) expect(textOn(home, path)).toContain("has been failing since 1 Jan 2030, 11:00.");
  expect(linksOn(home, "f/by/a.html")).toContain("../../index.html#feed-f");
  const failing = stamps(pages);

  setClock("2030-01-01T12:00Z");
  expect(await serve(answer(500))).toContain("500");
  expect(stamps(pages)).toEqual(failing);

  await show("A");
  expect(pages.map((path) => home.read(`feeds/${path}`))).toEqual(working);
  expect(stamps(files)).toEqual(rss);
});

describe("mail is listed, not printed", () => {
  const OPENING = "The frost came early this year, and those of us who had left our dahlias in the ground were sorry.";
  const essay = mailOf({
    subject: "On frost",
    html: `<p>Dear all,</p><p>${OPENING}</p><p>Far below, the essay ends.</p>`,
    Date: "Tue, 1 Dec 2020 10:00:00 +0000",
  });
  const titles = [..."ABCDEFGHI"].map((letter) => `Story ${letter}`);
  const stories = titles.map(
    (title, n) => `<li><h2><a href="https://example.com/${n}">${title}</a></h2><p>Told in full ${n}.</p></li>`,
  );
  const files = {
    "config/essay.eml": essay,
    "config/digest.eml": mailOf({ subject: "The digest", html: `<ul>${stories.join("")}</ul>` }),
    "config/p.html": listOf({ title: "Of the web", text: "Shown as it is." }),
  };
  const FEEDS = `<feed id="essays" split="sender"><file path="essay.eml"/></feed>
    <feed id="digests"><file path="digest.eml"/><item css="li"/><exclude>Story B</exclude></feed>
    <feed id="web"><file path="p.html"/><item css="li"/></feed>
    <feed id="all"><merge/></feed><feed id="again"><merge feeds="all"/></feed>`;
  const mailLinks = (home, path) => linksOn(home, path).filter((link) => /[0-9a-f]{24}\.html/.test(link));

  test("a whole one by its first prose, with a link to its page", async () => {
    const home = makeHome(FEEDS, files);
    await home.cli("run");
    for (const path of ["essays.html", "essays/by/news-example-org.html", "all.html", "again.html"]) {
      expect(textOn(home, path), path).toMatch(new RegExp(`On frost 1 Dec 2020 · Weekly[^.]* ${OPENING}`));
      expect(textOn(home, path), path).not.toMatch(/Dear all|essay ends/);
      const link = mailLinks(home, path).find((each) => each.includes("essays/"));
      expect(textOn(home, join(dirname(path), link))).toContain("the essay ends");
    }
    expect(home.items("essays")[0].description).toContain("the essay ends");
    expect(textOn(home, "again.html")).toContain("Shown as it is.");
  });

  test("a digest once, with the admitted headlines in its order, each linked to its text", async () => {
    const home = makeHome(FEEDS, files);
    await home.cli("run");
    const admitted = titles.filter((title) => title !== "Story B");
    for (const path of ["digests.html", "all.html", "again.html"]) {
      expect(textOn(home, path).match(/The digest|Story \w|Told in full/g), path).toEqual(["The digest", ...admitted]);
      const places = mailLinks(home, path).filter((link) => link.includes("#"));
      const reached = places.map((link) => {
        const [page, anchor] = link.split("#");
        return /Story \w/.exec(home.read(`feeds/${page}`).split(`id="${anchor}"`)[1])[0];
      });
      expect(reached, path).toEqual(admitted);
    }
  });
});

test("the daemon renews an earlier release's pages when it starts, without waiting for their feed's turn", async () => {
  const home = makeHome(
    `<server port="${await freePort()}"/><feed id="f" split="sender" schedule="0 0 29 2 *"><file path="m.eml"/></feed>`,
    { "config/m.eml": mailOf() },
  );
  await home.cli("run");
  const pages = ["f.html", "f/by/news-example-org.html", linksOn(home, "f.html").find((link) => link.startsWith("f/"))];
  const read = () => pages.map((path) => home.read(`feeds/${path}`));
  const [current, rss, { runs }] = [read(), stampOf(home, "f.xml"), home.state()];
  for (const [index, path] of pages.entries()) home.write(`feeds/${path}`, current[index].replace("<body>", "<BODY>"));
  for (const table of ["feeds", "parts", "mails"]) home.sql(`UPDATE ${table} SET published = 'earlier'`);

  await home.daemon();
  await until(() => home.state().published !== "earlier");
  expect(read()).toEqual(current);
  expect([stampOf(home, "f.xml"), home.state().runs]).toEqual([rss, runs]);
});
