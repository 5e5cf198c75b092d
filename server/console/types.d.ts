// As much of the admin API's JSON as the console reads. docs/openapi.yaml has all of it.

export interface Traffic {
  requests: number;
  errors: number;
  time_us: number;
}

export interface Finding {
  kind: string;
  severity: string;
  message: string;
  fix: string | null;
}

export interface App {
  name: string;
  path: string;
  state: string;
  generation: number;
  version: string | null;
  started_at: string | null;
  check: string | null;
  findings: Finding[];
  traffic: Traffic;
  last_error: string | null;
}

export interface Generation {
  app: string;
  generation: number;
  version: string | null;
  state: string;
  started_at: string | null;
  retired_at: string | null;
  repairs: { repair: string; detail: string }[];
  path: string[];
  why_no_path: string | null;
}

export interface Loader {
  loader: string;
  sources: string[];
  children: Loader[];
  app?: string;
  generation?: number;
  policy?: { delegation: string; parent_first: string[]; child_first: string[]; hidden: string[] };
}

export interface Why {
  name: string;
  step: string | null;
  loader: string | null;
  source: string | null;
  order: string;
  order_reason: string;
  steps: { number: number; step: string; outcome: string; detail: string }[];
  shadowed: { loader: string; source: string; reason: string }[];
  error?: string;
}
