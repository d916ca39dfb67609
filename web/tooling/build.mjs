// Writes dist/site, dist/site.zip and dist/chalkmine.html from the engine's wheel in dist and the page's source.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeNotices } from "./notices.mjs";
import { writeServiceWorker, writeSiteZip } from "./offline.mjs";
import { writePage } from "./page.mjs";
import { DIST, WEB, WHEELS, wheelIn } from "./paths.mjs";
import { startPython } from "./python.mjs";
import { writeRuntime } from "./runtime.mjs";
import { writeSingleFile } from "./single-file.mjs";

const REHEARSAL = readFileSync(join(WEB, "tooling", "rehearsal.py"), "utf8");

const python = await startPython(
  [wheelIn(WHEELS, "numpy"), wheelIn(WHEELS, "micropip"), wheelIn(DIST, "chalkmine")],
  REHEARSAL,
);
const rehearsed = python.runPython(`
import micropip, sitecustomize
from engine.service.worker import Worker
Worker().handle('{"id": 1, "op": "experiment.warm_up", "args": {}}')
sitecustomize.filled_in
`)(REHEARSAL);
const catalogues = JSON.parse(
  python.runPython(`
import json
from engine.core.messages import LANGUAGES
from engine.experiment.catalogue import catalogue
json.dumps({language: catalogue(language) for language in LANGUAGES})
`),
);
const written = await writeRuntime(python, rehearsed);
const facts = { catalogues, runtime: written.runtime };
writeNotices(await writePage(facts), catalogues.en.samples);
await writeServiceWorker();
// After the service worker has made its list: nobody needs the site offline twice.
await writeSingleFile(facts, written);
writeSiteZip();
