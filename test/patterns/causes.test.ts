import { expect, test } from "vitest";
import { scrape } from "../../src/index.ts";

test.each([
  ['{"posts": [\n{"title": "A"},\n]}', "", /JSON is malformed at line 3, column 1 \(value expected\)/],
  ['{"posts": [{"title": "A" "url": "/a"}]}', '<item json="$.posts"/>', /malformed at line 1, column 26/],
  ['{"posts": [{"title": "A"}, {"ti', "", /line 1, column 29 \(unexpected end of string\)/],
  ['{"version": "https://jsonfeed.org/version/1"\n"items": []}', "", /malformed at line 2, column 1/],
  ['{"count": 0}', "", /No items are found in its JSON.*<item json/],
  ["<html><h1>Welcome</h1><p>Our new site</p>", '<item json="$.posts"/>', /web page, where the patterns expect JSON/],
  ['<?xml version="1.0"?><stock><n>1</n></stock>', "", /XML, but no feed/],
  ["<html><title>Making sure you’re not a bot!</title><p>Loading", '<item css="li"/>', /bot check/],
  ["<html><div>Enable JavaScript and cookies to continue</div>", '<item json="$.posts"/>', /bot check/],
  ['<html><script src="https://example.org/captcha/c.js"></script>', "", /bot check/],
  ['<html><meta http-equiv="refresh" content="30; url=/news"><p>We have moved', "", /only waits, and then loads/],
  ['<html><script src="/captcha.js"></script><script src="/app.js"></script>', "", /empty until its scripts run/],
])("%s fails for its real cause", async (page, definition, message) => {
  await expect(scrape({ page }, { definition })).rejects.toThrow(message);
});

test("too many items name no pattern where none was written", async () => {
  const page = JSON.stringify(Array.from({ length: 10_001 }, (_, title) => ({ title })));
  await expect(scrape({ page }, { definition: "" })).rejects.toThrow(
    /it has more than the limit of 10,000 items\. Use/,
  );
});
