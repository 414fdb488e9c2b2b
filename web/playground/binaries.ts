// Binary modules by their draft's id, in IndexedDB: they are too large for local storage.

const DATABASE = "gyre-playground";
const STORE = "binaries";

async function transact<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise<T>((resolve, reject) => {
    const transaction = database.transaction(STORE, mode);
    const request = act(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

export async function putBinary(id: string, binary: Blob): Promise<void> {
  await transact("readwrite", (store) => store.put(binary, id));
}

export function getBinary(id: string): Promise<Blob | undefined> {
  return transact("readonly", (store) => store.get(id));
}

export function deleteBinary(id: string): Promise<void> {
  return transact("readwrite", (store) => store.delete(id));
}
