// Makes keys, signs with ECDSA and verifies. The field's arithmetic is written with `__int128`.

#include "driver.h"
#include "secp256k1_preallocated.h"

// The crate has renamed the library's symbols.
#define secp256k1(name) rustsecp256k1_v0_14_##name

void secp256k1(default_illegal_callback_fn)(const char *message, void *data) { require(0, message); }
void secp256k1(default_error_callback_fn)(const char *message, void *data) { require(0, message); }

int main(int argc, char **argv) {
  int count = is_training(argc, argv) ? 1500 : 5000;
  void *room = malloc(secp256k1(context_preallocated_size)(SECP256K1_CONTEXT_NONE));
  secp256k1(context) *context = secp256k1(context_preallocated_create)(room, SECP256K1_CONTEXT_NONE);
  while (count--) {
    uint8_t secret[32], message[32], compact[64];
    for (int i = 0; i < 32; i++) secret[i] = random_below(256), message[i] = random_below(256);
    secp256k1(pubkey) key;
    secp256k1(ecdsa_signature) signature;
    require(secp256k1(ec_pubkey_create)(context, &key, secret), "making a key");
    require(secp256k1(ecdsa_sign)(context, &signature, message, secret, NULL, NULL), "signing");
    require(secp256k1(ecdsa_verify)(context, &signature, message, &key), "verifying");
    secp256k1(ecdsa_signature_serialize_compact)(context, compact, &signature);
    add_bytes(compact, sizeof compact);
  }
  return print_checksum();
}
