// Runs a script, whose last value is its results as a string.

#include "driver.h"
#include "quickjs.h"

static const char measured[] = {
#embed "../inputs/quickjs-measure.js" suffix(, 0)
};
static const char training[] = {
#embed "../inputs/quickjs-train.js" suffix(, 0)
};

int main(int argc, char **argv) {
  const char *script = is_training(argc, argv) ? training : measured;
  JSContext *context = JS_NewContext(JS_NewRuntime());
  JSValue value = JS_Eval(context, script, strlen(script), "script", JS_EVAL_TYPE_GLOBAL);
  require(JS_IsString(value), "the script");
  const char *results = JS_ToCString(context, value);
  add_bytes(results, strlen(results));
  return print_checksum();
}
