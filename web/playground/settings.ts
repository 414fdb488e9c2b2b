// The options that belong to a module in the playground. Links carry them, so they are checked when they are read.

export const TARGETS: string[] = ["x86_64-linux", "aarch64-linux", "x86_64-windows"];
export const LEVELS: number[] = [0, 1, 2];

export interface Directory {
  host: string;
  guest: string;
  readOnly: boolean;
}

export interface FunctionChoice {
  index: number;
  name: string;
}

export interface Settings {
  target: string;
  level: number;
  /** What a downloaded executable may reach. */
  directories: Directory[];
  function?: FunctionChoice;
}

export const DEFAULT_SETTINGS: Settings = { target: "x86_64-linux", level: 2, directories: [] };

type Unchecked<T> = { [Name in keyof T]?: unknown } | null | undefined;

export function isSettings(value: unknown): value is Settings {
  const { target, level, directories, function: choice } = (value as Unchecked<Settings>) ?? {};
  const isDirectory = (entry: Unchecked<Directory>): boolean =>
    typeof entry?.host === "string" && typeof entry.guest === "string" && typeof entry.readOnly === "boolean";
  const isChoice = (entry: Unchecked<FunctionChoice>): boolean =>
    Number.isInteger(entry?.index) && typeof entry?.name === "string";
  return (
    TARGETS.includes(target as string) &&
    LEVELS.includes(level as number) &&
    Array.isArray(directories) &&
    directories.every(isDirectory) &&
    (choice === undefined || isChoice(choice))
  );
}

/** As the command line would say them. */
export function describeGrants(directories: Directory[]): string {
  const flagOf = ({ host, guest, readOnly }: Directory): string =>
    `${readOnly ? "--read-only-dir" : "--dir"} ${host}${guest && `::${guest}`}`;
  return directories.map(flagOf).join(" ");
}
