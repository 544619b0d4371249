/** Seeded listing pages of 100 KB with 50 items each, and a newsletter, built as real ones are. */

const WORDS = `harbour ferry winter council museum bridge river market garden school library season storm island station
  festival concert railway village budget report opens closes returns delays plans visits wins rebuilds questions celebrates
  new old first last local northern quiet sudden early public the of and for with after before about`.split(/\s+/);

export function seeded(seed) {
  let state = (seed * 2_654_435_761 + 1) >>> 0;
  const next = (limit) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return (state >>> 8) % limit;
  };
  const words = (count) => Array.from({ length: count }, () => WORDS[next(WORDS.length)]).join(" ");
  return { next, words };
}

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");

function post(site, number) {
  const { next, words } = seeded(site * 1_000_003 + number);
  const title = words(6 + next(5));
  const link = `/news/${number}-${title.replaceAll(" ", "-")}`;
  const date = new Date(Date.UTC(2020, 0, 1) + number * 600_000).toISOString();
  return `<article class="post card" id="post-${number}">
  <a class="thumb" href="${link}"><img src="/media/${site}/${number}.jpg" alt="" width="320" height="180" loading="lazy"></a>
  <div class="body">
    <h2 class="title"><a href="${link}">${title}</a></h2>
    <div class="meta"><time datetime="${date}">${date.slice(0, 10)}</time> by <a rel="author" href="/people/${next(9)}">${words(2)}</a> in <a class="tag" href="/topics/${words(1)}">${words(1)}</a></div>
    <p class="summary">${words(45 + next(20))}.</p>
    <a class="comments" href="${link}#comments">${next(90)} comments</a>
  </div>
</article>`;
}

/** The page of a site whose newest post has the number `newest`. `scale` multiplies all of it. */
export function listing(site, newest, scale = 1) {
  const { next, words } = seeded(site);
  const menu = (count) =>
    repeat(
      count * scale,
      () => `<li class="menu-item"><a class="menu-link" href="/${words(1)}/${next(9999)}">${words(2)}</a></li>`,
    );
  const page = (script) => `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${words(3)}</title>
<style>${repeat(150 * scale, (index) => `.c${index}{margin:${next(40)}px;color:#${100 + next(899)};display:flex}`)}</style></head>
<body><header><nav><ul class="menu">${menu(120)}</ul></nav></header>
<main><h1>Latest</h1><div class="posts">${repeat(50 * scale, (index) => post(site, newest - index))}</div></main>
<aside><ul class="cloud">${menu(80)}</ul></aside><footer><ul>${menu(60)}</ul></footer>
<script>${script}</script></body></html>`;
  const bare = page("");
  return bare.replace(
    "<script>",
    `<script>${"track('view', 12345);".repeat(Math.max(0, (100_000 * scale - bare.length) / 21))}`,
  );
}

/** The least that leads to `count` sites, from `first` on. */
export const links = (first, count) =>
  repeat(count, (index) => `<p><a href="/${first + index}">Article ${first + index}</a></p>`);

/** A digest of about 50 KB with 20 stories, in layout tables. */
export function newsletter(number, scale = 1) {
  const { words } = seeded(number);
  const cell = (content) =>
    `<table role="presentation" width="100%" cellpadding="0" style="border-collapse:collapse;font-family:Helvetica,Arial,sans-serif"><tr><td style="padding:12px 24px;color:#333;font-size:16px;line-height:24px">\n${content}\n</td></tr></table>`;
  const story = (index) =>
    cell(
      cell(
        `<a href="https://example.org/${number}/${index}?utm_source=mail" style="font-size:20px;font-weight:bold">${words(7)}</a>`,
      ) + repeat(3, () => cell(`${words(60)}.`)),
    );
  const headers = `From: Weekly <news@example.org>\nTo: reader@example.net\nSubject: Issue ${number}\nMessage-ID: <${number}@example.org>\nContent-Type: text/html`;
  return `${headers}\n\n${cell(repeat(20 * scale, story))}${cell('<a href="https://example.org/unsubscribe">Unsubscribe</a>')}`;
}
