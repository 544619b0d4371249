import fc from "fast-check";
import { DateTime } from "luxon";
import { describe, expect, test } from "vitest";
import { type DateContext, readDates, withoutRelativeTimes } from "../../src/dates/index.ts";
import { seeded } from "../support/seeded.ts";

/** A Thursday. */
const now = Date.parse("2026-01-15T12:00:00Z");
const brief = (iso: string | undefined) => iso?.replace(/(?:T00:00)?:00\.000Z$|\.000Z$/, "");
const page = (texts: string[], context: Partial<DateContext> = {}, format?: string) =>
  readDates(
    texts.map((text) => ({ text, format })),
    { timezone: "UTC", now, ...context },
  ).map((date) => brief(date?.iso));
const read = (text: string, language?: string, timezone = "UTC") => page([text], { language, timezone })[0];

describe("a date as pages write it", () => {
  test.each([
    ["Sept. 12, 2023", "en", "2023-09-12"],
    ["Mar 18th, 2016", "en", "2016-03-18"],
    ["the 1st of MAY 2020", "en", "2020-05-01"],
    ["Posted on March 3, 2024 by Ann", "en", "2024-03-03"],
    ["12 comments March 3, 2024", "en", "2024-03-03"],
    ["March 3,2024", "en", "2024-03-03"],
    ["on Saturday March 07, 2020 @11:44PM", "en", "2020-03-07T23:44"],
    ["12:05 a.m. · 3 Mar 2024", "en", "2024-03-03T00:05"],
    ["3 March 2024, 5pm", "en", "2024-03-03T17:00"],
    ["31-Aug-23", "en", "2023-08-31"],
    ["Aug 31 '23", "en", "2023-08-31"],
    ["12–14 March 2024", "en", "2024-03-12"],
    ["March 12-14, 2024", "en", "2024-03-12"],
    ["March 30 - April 2, 2024", "en", "2024-03-30"],
    ["July 12, 2024 11:00-12:00", "en", "2024-07-12T11:00"],
    ["March 2024", "en", "2024-03-01"],
    ["MAR 03 · 2020", "en", "2020-03-03"],
    ["3 Mrz 2020", "de", "2020-03-03"],
    ["2021年1月", "ja", "2021-01-01"],
    ["2020-03-03 10:00 CST", "zh-CN", "2020-03-03T02:00"],
    ["2020-03-03 10:00 CST", "en", "2020-03-03T16:00"],
    ["2024 Mar 5", "en", "2024-03-05"],
    ["29.01.2022", "en", "2022-01-29"],
    ["1.2.24", "de", "2024-02-01"],
    ["3. März 2024 um 9.30 Uhr", "de", "2024-03-03T09:30"],
    ["3. Jänner 2024", "de-AT", "2024-01-03"],
    ["mar 12 mars 2024 à 9h05", "fr", "2024-03-12T09:05"],
    ["1er aout 2023", "fr", "2023-08-01"],
    ["Martes 7 de Abril de 2026", "es", "2026-04-07"],
    ["17 февраля 2016", "ru", "2016-02-17"],
    ["17 февр. 2016 г., 14:30", "ru", "2016-02-17T14:30"],
    ["5 listopada 2023", "pl", "2023-11-05"],
    ["5. listopada 2023.", "hr", "2023-10-05"],
    ["2023년 8월 31일 오후 3:05", "ko", "2023-08-31T15:05"],
    ["2023. 8. 31.", "ko", "2023-08-31"],
    ["23.08.12 21:10:11", "ko", "2023-08-12T21:10:11"],
    ["令和５年８月３１日", "ja", "2023-08-31"],
    ["2023年8月31日(木) 15時30分", "ja", "2023-08-31T15:30"],
    ["112年8月31日", "zh-TW", "2023-08-31"],
    ["31 2023-08", "zh", "2023-08-31"],
    ["[08-31]", "zh", "2025-08-31"],
    ["31 ส.ค. 2566", "th", "2023-08-31"],
    ["2024-03-05T10:20:30.000+02:00", "en", "2024-03-05T08:20:30"],
    ["2024-03-05T10:20-05:00", "en", "2024-03-05T15:20"],
    ["2024-03-05 10:20:30 +0200 +0200", "en", "2024-03-05T08:20:30"],
    ["20240305T102030Z", "en", "2024-03-05T10:20:30"],
    ["Tue, 05 Mar 2024 10:20:30 -0500", "de", "2024-03-05T15:20:30"],
    ["Tue, 05 Mar 24 10:20 EST", "en", "2024-03-05T15:20"],
    ["Tue Mar 05 10:20:30 +0000 2024", "en", "2024-03-05T10:20:30"],
    ["Tue Mar 05 2024 10:20:30 GMT+0530", "en", "2024-03-05T04:50:30"],
    ["1700000000", "en", "2023-11-14T22:13:20"],
    ["1700000000000", "en", "2023-11-14T22:13:20"],
  ])("%s", (text, language, expected) => expect(read(text, language)).toBe(expected));

  const languages =
    "en-GB de fr es pt it nl ru uk pl cs sv da nb fi tr id ro hu el bg ca lt lv vi hi bn ar-EG he zh ja ko";
  test.each(languages.split(" "))("every month and age in %s", (language) => {
    const format = new Intl.DateTimeFormat(language, { dateStyle: "long", timeZone: "UTC" });
    for (let month = 0; month < 12; month++) {
      const date = new Date(Date.UTC(2023, month, 17));
      expect(read(format.format(date), language), format.format(date)).toBe(brief(date.toISOString()));
    }
    for (const hours of [1, 2, 5, 21]) {
      const text = new Intl.RelativeTimeFormat(language).format(-hours, "hour");
      expect(read(text, language), text).toBe(brief(new Date(now - hours * 3_600_000).toISOString()));
      expect(withoutRelativeTimes(text, language)).toBe("");
    }
  });

  test.each([undefined, "", "en", "kr", "de_DE", "{{lang}}", "x-default"])("with the language %s", (language) => {
    expect(read("17 февраля 2016", language)).toBe("2016-02-17");
    expect(read("vor 3 Stunden", language)).toBe("2026-01-15T09:00");
  });
});

test.each([
  ...["Version 2.1 may break", "v1.12.20", "1.2.3", "v2.1.10", "version 2024.1.2", "10.11.12.13", "$12.05", "12.05"],
  ...["3-1", "4/5", "555-12-2024", "+49 30 1234567", "4155550123", "01.23.45.67.89", "978-3-16-148410-0", "2024"],
  ...["31.02.2024", "2024-13-01", "30 February 2024", "5 may be enough", "12 comments", "5 min read", "45:12", ""],
  ...["PT40M", "0001-01-01T00:00:00Z", "Todays", "Marketing 2024"],
])("%j is no date", (text) => expect(read(text, "en")).toBeUndefined());

describe("relative dates", () => {
  test.each([
    ["3 hours ago", "en", "2026-01-15T09:00"],
    ["Posted about an hour ago by Ann", "en", "2026-01-15T11:00"],
    ["5 mins ago", "en", "2026-01-15T11:55"],
    ["2 days, 3 hours ago", "en", "2026-01-13T12:00"],
    ["30+ days ago", "en", "2025-12-16T12:00"],
    ["2 months ago", "en", "2025-11-16T12:00"],
    ["2h", "en", "2026-01-15T10:00"],
    ["just now", "en", "2026-01-15T12:00"],
    ["Monday at 5:50 PM", "en", "2026-01-12T17:50"],
    ["09:15", "en", "2026-01-15T09:15"],
    ["gestern, 17:00 Uhr", "de", "2026-01-14T17:00"],
    ["vorgestern", "de", "2026-01-13T12:00"],
    ["il y a environ 2 heures", "fr", "2026-01-15T10:00"],
    ["aujourd’hui à 08:00", "fr", "2026-01-15T08:00"],
    ["час назад", "ru", "2026-01-15T11:00"],
    ["3時間前", "ja", "2026-01-15T09:00"],
  ])("%s", (text, language, expected) => {
    const [date] = readDates([{ text }], { language, timezone: "UTC", now });
    expect([brief(date?.iso), date?.absolute]).toEqual([expected, false]);
  });

  test("a text stays the same as it ages", () => {
    const ages = ["just now", "less than a minute ago", "5 minutes ago", "about 1 hour ago", "Yesterday", "2d"];
    expect(new Set(ages.map((age) => withoutRelativeTimes(`Ann · ${age} · Hello`, "en")))).toEqual(
      new Set(["Ann ·  · Hello"]),
    );
    expect(withoutRelativeTimes("Neu vor 3 Stunden!")).toBe("Neu !");
  });

  test("all parts of an age go", () => {
    expect(withoutRelativeTimes("Ann, about 1 day, 2 hours and 5 minutes ago.", "en")).toBe("Ann, .");
  });

  test("other numbers and words stay", () => {
    const text = "Now 3 hours long, with a 5m cable, 2 days agony, on 3 March 2024";
    expect(withoutRelativeTimes(text, "en")).toBe(text);
  });
});

describe("a missing year", () => {
  test("is the coming one in a calendar of events, and the past one in a blog", () => {
    expect(page(["Jan 10", "Feb 20", "Apr 2"])).toEqual(["2026-01-10", "2026-02-20", "2026-04-02"]);
    expect(page(["Jan 10", "Apr 2", "Feb 20"])).toEqual(["2026-01-10", "2025-04-02", "2025-02-20"]);
  });

  test.each([
    ["Dec 30", "2025-12-30"],
    ["Jan 16", "2026-01-16"],
    ["7 March 12:46 PM EST", "2025-03-07T17:46"],
    ["Feb 29", "2024-02-29"],
    ["Sat, Mar 7", "2026-03-07"],
  ])("%s", (text, expected) => expect(read(text, "en")).toBe(expected));
});

describe("the order of day and month", () => {
  test("follows the language", () => {
    expect(["en-US", "en-GB", "fr"].map((language) => read("03/04/2024", language))).toEqual([
      "2024-03-04",
      "2024-04-03",
      "2024-04-03",
    ]);
  });

  test("follows a date that can be read one way only", () => {
    expect(page(["03/04/2024", "25/03/2024"], { language: "en-US" })).toEqual(["2024-04-03", "2024-03-25"]);
    expect(page(["03.04.2024", "03.25.2024"], { language: "de" })).toEqual(["2024-03-04", "2024-03-25"]);
  });
});

describe("a format", () => {
  test.each([
    ["03.04.05", "yy.MM.dd", "2003-04-05"],
    ["Posted 03/04/24 by Ann", "dd/MM/yy", "2024-04-03"],
    ["30|12", "dd|MM", "2025-12-30"],
    ["2024-03-05 10h +02:00", "yyyy-MM-dd HH'h' ZZ", "2024-03-05T08:00"],
    ["2024-03-05 13 PM", "yyyy-MM-dd HH a", "2024-03-05T13:00"],
  ])("%s as %s", (text, format, expected) => expect(page([text], { language: "en" }, format)).toEqual([expected]));
});

describe("the feed's zone", () => {
  test("applies unless the text names one", () => {
    expect(read("2024-07-01 12:00", "en", "America/Toronto")).toBe("2024-07-01T16:00");
    expect(read("2024-07-01 12:00 UTC", "en", "America/Toronto")).toBe("2024-07-01T12:00");
    expect(read("today 00:30", "en", "Pacific/Auckland")).toBe("2026-01-15T11:30");
  });

  test.each(["2024-03-10", "2024-11-03"])("agrees with Luxon as the clocks change on %s", (day) => {
    for (const time of ["00:30", "02:30", "03:30", "12:00"]) {
      const expected = DateTime.fromISO(`${day}T${time}`, { zone: "America/Toronto" }).toJSDate().toISOString();
      expect(read(`${day} ${time}`, "en", "America/Toronto")).toBe(brief(expected));
    }
  });
});

test("no text, format or language throws", () => {
  const scrap = fc.constantFrom(..."1|12|2024|999|-|/|.|:| |May|ago|years|T|Z|年|月|+|İ|y|d|M|'".split("|"));
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: scrap }));
  fc.assert(
    fc.property(text, fc.option(text, { nil: undefined }), text, (written, format, language) => {
      expect(readDates([{ text: written, format }, undefined], { language, timezone: "Nowhere", now })).toHaveLength(2);
      expect(withoutRelativeTimes(written, language).length).toBeLessThanOrEqual(written.length);
    }),
    seeded(300),
  );
});

test.each([
  ["1 hr 20 min ago", "en", "2026-01-15T11:00"],
  ["1h20m ago", "en", "2026-01-15T11:00"],
  ["1 day, 2 hours and 5 minutes ago", "en", "2026-01-14T12:00"],
  ["1 year 2 months ago", "en", "2025-01-15T12:00"],
  ["1 час 20 минут назад", "ru", "2026-01-15T11:00"],
  ["1小时20分钟前", "zh", "2026-01-15T11:00"],
  ["3 comments 20 min ago", "en", "2026-01-15T11:40"],
  ["2. Jänner 2026", "de", "2026-01-02"],
  ["2. Jänner 2026", "en", "2026-01-02"],
  ["3. Feber 2025", "de-AT", "2025-02-03"],
  ["3.4.26", "en", "2026-03-04"],
  ["3.4.26", undefined, "2026-04-03"],
  ["1.2.10, released March 3, 2024", "en", "2024-03-03"],
  ["9 a.m. PT", "en", "2026-01-15T17:00"],
  ["July 1, 2025, 9 a.m. PT", "en", "2025-07-01T16:00"],
  ["July 1, 2025 9:00 AM - 11:00 AM ET", "en", "2025-07-01T13:00"],
  ["Dec 1, 2025 9pm (CT)", "en", "2025-12-02T03:00"],
])("%s, on a page in %s, is %s", (text, language, iso) => {
  expect(read(text, language)).toBe(iso);
});
