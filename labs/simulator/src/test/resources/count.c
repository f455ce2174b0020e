/* A qemu plugin that counts the instructions executed in one range of addresses: size=HEX,start=HEX. */
#include <inttypes.h>
#include <stdio.h>

/* Debian ships no header for the plugin interface. */
struct block;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *block, int operation, void *counter, uint64_t amount);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *), void *data);
size_t qemu_plugin_tb_n_insns(const struct block *block);
uint64_t qemu_plugin_tb_vaddr(const struct block *block);

enum { INLINE_ADD };

int qemu_plugin_version = 1;

static uint64_t start, size, executed;

static void on_translation(uint64_t id, struct block *block) {
  if (qemu_plugin_tb_vaddr(block) - start < size) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD, &executed, qemu_plugin_tb_n_insns(block));
  }
}

static void on_end(uint64_t id, void *data) { fprintf(stderr, "executed %" PRIu64, executed); }

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_atexit_cb(id, on_end, NULL);
  return argc != 2 || sscanf(argv[0], "size=%" SCNx64, &size) != 1 || sscanf(argv[1], "start=%" SCNx64, &start) != 1;
}
