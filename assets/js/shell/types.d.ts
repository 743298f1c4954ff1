// The page's state, and what the server sends. Nothing here reaches the browser.

/** Every field of a page's form, as typed. It may not be valid. */
type Draft = Record<string, any>;

/** An `InputError`: `field` is a dotted path, and `span` counts code points within that field. */
interface Problem {
  message: string;
  field?: string;
  span?: [number, number] | null;
}

/** components/charts/theme.py */
interface Chart {
  name: string;
  title: string;
  figure: { data: any[]; layout: any };
  reading: string;
  notes: string[];
  height: number;
  wide: boolean;
  table?: any;
}

/** More traces, layout and notes for charts, by the charts' names. */
type Overlays = Record<string, { data?: any[]; layout?: any; notes?: string[] }>;

/** components/playback/launch.py */
interface Run {
  key: string;
  kind: string;
  link: string;
  title: string;
  subtitle: string;
  facts: [heading: string, text: string][];
  saved: boolean;
  /** What this visitor saved it as. */
  name: string | null;
  views: string[];
  /** The round of each frame. */
  rounds: number[];
  /** The draft that it was made from. */
  draft: Draft;
  /** It came with the page's address, and not from the form. */
  arrival?: boolean;
  /** How the form asked for it. */
  asked?: "run" | "tuning";
}

/** A draft on its way to becoming the run on screen. */
interface RunRequest {
  draft: Draft;
  /** The round to play from. */
  start: number;
  /** It only tunes the run on screen, so it takes that run's place in the history and joins no list. */
  tuning: boolean;
  /** Unrun work that a chosen game replaced in the form. Back returns to it. */
  displaced: Draft | null;
}

/** A page once it is on screen: its name, and what its layout gave to `opening`. */
interface OpenPage {
  name: string;
  [data: string]: any;
}

interface State {
  /** One opening of an address. `returning` is true after a reload, Back or Forward. */
  visit: { token: string; number: number; returning: boolean };
  page: OpenPage | null;
  draft: Draft;
  /** The run on screen. The heading, the address and the charts all show this one. */
  run: Run | null;
  player: import("../playback/player.js").Player | null;
  request: RunRequest | null;
  problem: Problem | null;
  /** A request has failed, and is being tried again. */
  offline: boolean;
  look: { theme: string; mode: string };
  /** The reference solution is laid over the charts. */
  reference: boolean;
  /** The room that this tab leads. */
  room: string | null;
  /** What the server says once: components/shell/layout.py. */
  site: { prefix: string; room: string; config: any; templates: any };
}

declare var Plotly: any;
declare var dash_clientside: any;
declare var dash_component_api: any;
