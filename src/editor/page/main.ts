import { messageOf } from "../../base/errors.ts";
import { ask } from "./api.ts";
import { showStart } from "./start.ts";
import { Workbench } from "./workbench.ts";

const { url, file, feed } = Object.fromEntries(new URLSearchParams(location.search));
try {
  if (file) new Workbench(await ask("open", { name: file, feed })).start();
  else if (url) new Workbench(await ask("create", { url })).start();
  else await showStart();
} catch (error) {
  await showStart({ url, problem: messageOf(error) });
}
