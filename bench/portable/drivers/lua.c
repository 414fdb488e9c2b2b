// Runs a script, which returns its results as a string.

#include "driver.h"
#include "lauxlib.h"
#include "lualib.h"

static const char measured[] = {
#embed "../inputs/lua-measure.lua" suffix(, 0)
};
static const char training[] = {
#embed "../inputs/lua-train.lua" suffix(, 0)
};

int main(int argc, char **argv) {
  const char *script = is_training(argc, argv) ? training : measured;
  lua_State *lua = luaL_newstate();
  luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
  luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
  luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
  require(luaL_dostring(lua, script) == LUA_OK, "the script");
  const char *results = lua_tostring(lua, -1);
  add_bytes(results, strlen(results));
  return print_checksum();
}
