// Runs in the head, before the first paint, so that the page never flashes the wrong theme.
import { applyLook } from "./shell/look.js";

applyLook();
