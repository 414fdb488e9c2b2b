// Sockets, and the sources of hosts' names.

export { closeSocket, receiveBytes, SOCKETS_ARE_FILES, sendBytes, shutDown } from "./calls";
export { findInHosts } from "./hosts";
export { closeNameSources, NameSources, openNameSources } from "./name-sources";
export { readResolverSettings } from "./resolver";
export { readSocketOption, setSocketOption, takeSocketError } from "./socket-options";
export {
  acceptConnection,
  bindSocket,
  connectSocket,
  disconnectSocket,
  listenOn,
  openSocket,
  readEndpoint,
} from "./sockets";
