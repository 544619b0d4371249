import pLimit from "p-limit";
import { messageOf } from "../base/errors.ts";
import { versionOf } from "../base/hash.ts";
import { count } from "../base/log.ts";
import { DAY } from "../base/time.ts";
import type { Article } from "../extract/article.ts";
import type { FurtherPage } from "../extract/further-pages.ts";
import type { Fields } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { LoginRefused, retryTimeOf } from "../sources/failures.ts";
import { fetchLinked } from "../sources/web.ts";
import { type FollowJob, followedOf, linksToFollow, saveFollowed } from "../store/follow.ts";
import { extractedFields } from "../store/items.ts";
import { addJob } from "../store/jobs.ts";
import { instructionsOf } from "./extract.ts";
import { fail, type Refresh, retrySoon, sessionOf } from "./state.ts";

const TRIES = 3;
/** For this long, waiting for a host's Retry-After uses up no try. */
const LONGEST_WAIT = DAY;

/**
 * Follows the links of new items, and of those whose `<follow>` was added or edited. An article whose later page fails
 * is published and retried. After `tries` failures, an item is published as it is.
 */
export async function followLinks(refresh: Refresh, tries = TRIES): Promise<void> {
  const { db, feed, now, reads } = refresh;
  const problems: string[] = [];
  await pLimit(LIMITS.requestsPerHost).map(linksToFollow(db, feed.id), async (job) => {
    const { waitsSince = now } = job.task;
    /** Notes a failure, and says whether the link is tried again. With a single try, as in a preview, nothing waits. */
    const putOff = (error: unknown) => {
      const retryAt = tries > 1 && now - waitsSince < LONGEST_WAIT ? retryTimeOf(error) : undefined;
      if (!retryAt && job.failures + 1 >= tries) return false;
      const task = retryTimeOf(error) ? { ...job.task, waitsSince } : job.task;
      addJob(db, job.item, "follow", task, job.failures + (retryAt ? 0 : 1));
      retrySoon(refresh, retryAt);
      return true;
    };
    try {
      const { fields, failure } = await readArticle(refresh, job);
      db.transaction(() => {
        saveFollowed(db, job, failure ? fullerOf(refresh, job, fields) : fields, now);
        if (failure) putOff(failure);
      });
    } catch (error) {
      if (reads.signal?.aborted) return;
      // Only the user can mend that, so it fails the feed.
      if (error instanceof LoginRefused) fail(refresh, error);
      else problems.push(`"${extractedFields(db, job.item).title}": ${messageOf(error)}`);
      if (!putOff(error)) saveFollowed(db, job, undefined, now);
    }
  });
  if (problems.length > 0)
    refresh.remarks.push(`${count(problems.length, "link")} could not be followed: ${problems[0]}`);
}

/** A retry may fail at an earlier page than before, and must not shorten what was published. */
function fullerOf({ db }: Refresh, { item, task }: FollowJob, fields: Fields): Fields {
  const before = followedOf(db, item);
  const isFuller = (before.fields.description?.length ?? 0) > (fields.description?.length ?? 0);
  return isFuller && before.version === versionOf(task.pattern) ? before.fields : fields;
}

/** An article's further pages are added to its text. If one fails, those before it are kept. */
async function readArticle(refresh: Refresh, job: FollowJob): Promise<{ fields: Fields; failure: unknown }> {
  const { db, feed, patterns } = refresh;
  const [follow, item] = [job.task, extractedFields(db, job.item)];
  const source = feed.sources.find(({ key }) => key === job.source);
  const readPage = async (further?: FurtherPage): Promise<Article> => {
    const isFromMail = follow.recipients !== undefined;
    const document = await fetchLinked(further?.url ?? follow.url, sessionOf(refresh, source), source, isFromMail);
    const instructions = instructionsOf(refresh, source);
    return document ? patterns.run("article", { document, follow, item, instructions, further }, feed) : { fields: {} };
  };

  let { fields, further } = await readPage();
  let failure: unknown;
  const texts = [fields.description];
  const cutShort = (why: string) => refresh.remarks.push(`"${item.title}" ends at page ${texts.length}: ${why}`);
  try {
    while (further && texts.length < LIMITS.articlePages) {
      const next: Article = await readPage(further);
      // Some sites answer any page number with the same page.
      const isNew = next.fields.description && !texts.includes(next.fields.description);
      if (isNew) texts.push(next.fields.description);
      further = isNew ? next.further : undefined;
    }
    if (further) cutShort(`no more than ${LIMITS.articlePages} pages of an article are joined`);
  } catch (error) {
    if (refresh.reads.signal?.aborted) throw error;
    cutShort(messageOf(error));
    failure = error;
  }
  return { fields: texts.length > 1 ? { ...fields, description: texts.join("\n") } : fields, failure };
}
