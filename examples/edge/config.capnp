using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [(name = "gyre", worker = .worker)],
  sockets = [(name = "http", address = "127.0.0.1:8080", http = (), service = "gyre")],
);

const worker :Workerd.Worker = (
  compatibilityDate = "2026-01-01",
  modules = [
    (name = "bundle.js", esModule = embed "bundle.js"),
    (name = "gyre.core.wasm", wasm = embed "node_modules/gyre/dist/component/gyre.core.wasm"),
    (name = "gyre.core2.wasm", wasm = embed "node_modules/gyre/dist/component/gyre.core2.wasm"),
    (name = "gyre.core3.wasm", wasm = embed "node_modules/gyre/dist/component/gyre.core3.wasm"),
    (name = "wasm-tools.core.wasm", wasm = embed "node_modules/gyre/dist/component/wasm-tools.core.wasm"),
  ],
);
