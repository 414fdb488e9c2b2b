// Kotlin's compiler for WASI, from Maven's repository.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { installOnce } from "../../install.mjs";

const VERSION = "2.4.21";
const DRIVER = fileURLToPath(new URL("CompileKotlin.java", import.meta.url));
/** The run is too short to repay the JVM's optimizing compiler. */
const JAVA_FLAGS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms1g"];

/** @param {string} artifact @param {string} type @returns {string} */
function dependency(artifact, type) {
  const name = `<groupId>org.jetbrains.kotlin</groupId><artifactId>${artifact}</artifactId>`;
  return `<dependency>${name}<version>${VERSION}</version><type>${type}</type></dependency>`;
}

/** @param {string} directory */
function download(directory) {
  const name = "<groupId>gyre</groupId><artifactId>bench</artifactId><version>0</version>";
  const needs = dependency("kotlin-compiler", "jar") + dependency("kotlin-stdlib-wasm-wasi", "klib");
  const project = `<project><modelVersion>4.0.0</modelVersion>${name}<dependencies>${needs}</dependencies></project>`;
  writeFileSync(join(directory, "pom.xml"), project);
  const goal = ["dependency:copy-dependencies", "-DoutputDirectory=lib"];
  execFileSync("mvn", ["--quiet", "--batch-mode", ...goal], { cwd: directory, stdio: ["ignore", 2, 2] });
}

/** @returns {string} The directory of the compiler's jars and the standard library. */
export function kotlinLibraries() {
  return join(installOnce(`kotlin-${VERSION}`, download), "lib");
}

/** @type {import("../programs.mjs").Compiler} */
export async function compileKotlin(sources, scratch) {
  const libraries = kotlinLibraries();
  const standardLibrary = join(libraries, `kotlin-stdlib-wasm-wasi-${VERSION}.klib`);
  const command = [...JAVA_FLAGS, "-cp", join(libraries, "*"), DRIVER, standardLibrary, scratch, ...sources];
  execFileSync("java", command, { stdio: ["ignore", 2, 2] });
  return sources.map((source) => parse(source).name).map((name) => readFileSync(join(scratch, name, `${name}.wasm`)));
}
