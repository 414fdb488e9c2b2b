// Compiles Kotlin files to modules for WASI, all in one JVM, since the compiler takes longer to warm up than to work.
// The arguments are the standard library, a directory for the output, and the files. NAME.kt becomes NAME/NAME.wasm.

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.kotlin.cli.common.ExitCode;
import org.jetbrains.kotlin.cli.js.KotlinWasmCompiler;

class CompileKotlin {
  public static void main(String[] args) {
    for (String source : List.of(args).subList(2, args.length)) {
      String name = Path.of(source).getFileName().toString().replace(".kt", "");
      String output = args[1] + "/" + name;
      List<String> common = List.of("-Xwasm-target=wasm-wasi", "-libraries", args[0], "-ir-output-name", name, "-nowarn");
      compile(common, "-ir-output-dir", output + "-ir", source);
      compile(common, "-ir-output-dir", output, "-Xir-produce-js", "-Xir-dce", "-Xinclude=" + output + "-ir/" + name + ".klib");
    }
    System.exit(0);
  }

  private static void compile(List<String> common, String... more) {
    List<String> words = new ArrayList<>(common);
    words.addAll(List.of(more));
    if (new KotlinWasmCompiler().exec(System.err, words.toArray(String[]::new)) != ExitCode.OK) System.exit(1);
  }
}
