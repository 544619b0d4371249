import { expect, test } from "vitest";
import { cronProblem, nextRun } from "../../src/dates/cron.ts";

function runs(line, zone, from, count) {
  let time = Date.parse(from);
  return Array.from({ length: count }, () => {
    time = nextRun(line, zone, time);
    return new Date(time).toISOString().slice(5, 16);
  });
}

test.each([
  ["in its zone", "0 9 * * *", "Asia/Kolkata", "2027-01-01T04:00Z", ["01-02T03:30", "01-03T03:30"]],
  [
    "a time that spring skips runs an hour later",
    "30 2 * * *",
    "America/Toronto",
    "2027-03-13T08:00Z",
    ["03-14T07:30", "03-15T06:30"],
  ],
  [
    "a time that autumn repeats runs once",
    "30 1 * * *",
    "America/Toronto",
    "2027-11-07T04:00Z",
    ["11-07T05:30", "11-08T06:30"],
  ],
  [
    "an interval has no gap in autumn",
    "*/30 * * * *",
    "Europe/Berlin",
    "2027-10-31T00:00Z",
    ["10-31T00:30", "10-31T01:00", "10-31T01:30", "10-31T02:00"],
  ],
  [
    "nor a double run in spring",
    "15 * * * *",
    "Europe/Berlin",
    "2027-03-28T00:00Z",
    ["03-28T00:15", "03-28T01:15", "03-28T02:15"],
  ],
  [
    "where summer time moves by half an hour",
    "45 2 * * *",
    "Australia/Lord_Howe",
    "2027-10-01T17:00Z",
    ["10-02T15:45", "10-03T15:45"],
  ],
  ["weekdays", "0 8 * * mon-fri", "Pacific/Auckland", "2027-01-01T00:00Z", ["01-03T19:00", "01-04T19:00"]],
  ["a month's last day", "0 0 L * *", "UTC", "2028-02-01T00:00Z", ["02-29T00:00", "03-31T00:00"]],
  ["a nickname", "@weekly", "UTC", "2027-01-01T00:00Z", ["01-03T00:00", "01-10T00:00"]],
])("%s", (_, line, zone, from, expected) => {
  expect(cronProblem(line)).toBeUndefined();
  expect(runs(line, zone, from, expected.length)).toEqual(expected);
});

test.each([
  "*/90 * * * *",
  "*/45 * * * *",
  "0 */36 * * *",
  "0-59/90 * * * *",
  "0 0 */45 * *",
  "0 0 1 * mon",
  "0 0 30 2 *",
  "* * * *",
])("%s is refused", (line) => {
  expect(cronProblem(line)).toEqual(expect.any(String));
});
