// Where the browser code is. The checks run in the repository's root.

import { readdirSync } from "node:fs";
import { join } from "node:path";

const WEB = "companion/web";

export const filesEndingIn = (ending) =>
  readdirSync(WEB, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(WEB, name));
