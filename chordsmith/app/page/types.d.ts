// What the page and `answering.py` say to each other, and what the page keeps.

/** Typed text, or else a file's name and its content in base64. */
export interface Source {
  text?: string;
  name?: string;
  data?: string;
}

/** The state that `work.py` describes. The page stores it, and looks only at its source. */
export interface Work {
  source: Source;
}

/** A tune of a playlist or book, or an example. */
export interface Entry {
  title: string;
  source: Source;
}

/** Something that the musician did: a control's name and text, or a name from `wishes.py`. */
export interface Wish {
  name: string;
  value?: unknown;
  /** Typed text stays in its box if it is refused. Any other control springs back. */
  isTyped?: boolean;
}

export type Options = [value: string, label: string][];
export type Cue = [seconds: number, writtenBar: number];

/** A chord on offer. `value` is sent back, and `about` is its probability or its move. */
export interface Offer {
  symbol: string;
  about: string;
  value: string;
}

/** A chord symbol of the score. `place` is empty if it cannot be pinned. */
export interface ShownChord {
  symbol: string;
  place: string;
  isPinned: boolean;
  move: string;
  /** From 0 to 1: how surprising an analysis finds it. */
  heat: number;
}

export interface View {
  isNarrow: boolean;
  title: string;
  composer: string;
  facts: string;
  /** Markup: any chord diagrams, and the engraved lines. */
  score: string;
  chords: ShownChord[];
  pins: [place: string, symbol: string][];
  versions: number;
  /** For each bar in which versions differ: its number, and the chords of each. */
  comparison: string[][];
  /** What each control shows, by its name. */
  controls: Record<string, string>;
  keys: Options;
  parts: Options;
  /** The tempo that is played while none is asked for. */
  tempo: string;
  fileName: string;
  suggestions: Offer[];
  analysis: string[];
  notes: string[];
  /** What `data-if` and `data-unless` in index.html ask about. */
  has: Record<string, boolean>;
  /** The same for any two tunes that sound the same. */
  soundId: string;
}

/** The answer to each kind of request. Any of them may be a `Refusal` instead. */
export interface Answers {
  /** Asked with `wish` and `isNarrow`. */
  wish: { changes: Partial<Work>; view: View; book: Entry[] };
  /** `data` is a WAV file in base64. */
  sound: { data: string; cues: Cue[] };
  /** Asked with `format`. */
  download: { name: string; data: string; notes: string[] };
  /** Asked with `place`. `laterBeats` are the other places through which its chord lasts. */
  alternatives: { offers: Offer[]; laterBeats: string[] };
}

export interface Refusal {
  error: string;
}

/** about.json */
export interface About {
  options: Record<string, Options>;
  examples: Entry[];
  edition: string;
  mostBytes: number;
  openingSound: { id: string; cues: Cue[] };
}

/** A step that undo goes back to. `refused` has each wish that was not granted, by its name. */
export interface Step {
  work: Work;
  refused: Record<string, { value?: unknown; message: string }>;
  book: Entry[];
}

/** All that is stored between visits. */
export interface State extends Step {
  view: View;
  /** Wishes that have not been answered yet, oldest first. */
  pending: Wish[];
  past: Step[];
  future: Step[];
  edition: string;
}
