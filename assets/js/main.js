// Every part of the page. Each module listens to the state from the moment that it is loaded.
import { ChartGrid } from "./charts/chart_grid.js";
import { go } from "./shell/address.js";
import { state } from "./shell/state.js";
import "./shell/dialogs.js";
import "./shell/form.js";
import "./shell/typesetting.js";
import "./shell/theme.js";
import "./playback/transport.js";
import "./playback/keys.js";
import "./playback/phone.js";
import "./editor/formula.js";
import "./editor/formula_height.js";
import "./editor/game_files.js";
import "./editor/matrix/editor.js";
import "./editor/picker.js";
import "./editor/domains/column.js";
import "./exports/dialog.js";
import "./exports/saving.js";
import "./sharing/lead.js";
import "./sharing/follow.js";
import "./sharing/room_field.js";
import "./sharing/share.js";
import "./play/about.js";
import "./play/check.js";
import "./play/orbit.js";
import "./play/reference.js";
import "./compare/slopes.js";
import "./compare/learner_picker.js";
import "./sweep/page.js";
import "./challenge/match.js";
import "./classroom/entrance.js";
import "./classroom/phone.js";
import "./classroom/projector.js";
import "./runs/list.js";
import "./learn/lesson_links.js";

// For the console, tests and benchmarks. No module reads it.
Object.assign(window, { Lab: { state, go, ChartGrid } });
