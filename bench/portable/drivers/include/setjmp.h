// WASI has no such header. Lua includes it, but is built to use nothing of it.
