// Windows's paths, as a guest spells them. asc and tsc both compile this.

const LETTERS: string = "abcdefghijklmnopqrstuvwxyz";

/** Whether it starts like `C:`. */
export function hasDrive(path: string): boolean {
  return path.charAt(1) === ":" && LETTERS.indexOf(path.charAt(0).toLowerCase()) >= 0;
}

/** Whether it starts with a drive, or like `\\server\share` or `\\?\C:`. */
export function hasVolume(path: string): boolean {
  return hasDrive(path) || path.slice(0, 2) === "\\\\";
}

/** A guest knows neither backslashes nor volumes: `C:\a\b` becomes `/a/b`, as the runtime names the working directory. */
export function asGuestPath(path: string): string {
  const parts = path.split("\\").join("/").split("/");
  if (!hasVolume(path)) return parts.join("/");
  if (hasDrive(path)) return path.length > 2 ? parts.join("/").slice(2) : ".";
  // Two empty parts and two names make a volume, but `\\?\UNC\server\share` has two more.
  return `/${parts.slice(path.slice(0, 8).toUpperCase() === "\\\\?\\UNC\\" ? 6 : 4).join("/")}`;
}
