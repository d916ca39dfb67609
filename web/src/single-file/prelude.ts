/** Runs in the single file's worker, before PyScript's own code. */
import "./classic";
import * as boot from "../worker/boot";
import { PRETEND_SITE } from "./pretence";

Object.assign(globalThis, { standIns: { location: new URL(PRETEND_SITE), boot } });
