// A plugin for qemu-aarch64 7.2. At each getppid() it writes how many instructions have run to a
// pipe, whose other end is the descriptor in COUNT_PIPE.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Debian ships no header for these.
typedef uint64_t PluginId;
size_t qemu_plugin_tb_n_insns(const void *block);
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int operation, void *to,
                                              uint64_t amount);
void qemu_plugin_register_vcpu_tb_trans_cb(PluginId, void (*)(PluginId, void *));
void qemu_plugin_register_vcpu_syscall_cb(PluginId, void (*)(PluginId, unsigned, int64_t));

enum { INLINE_ADD = 0, GETPPID = 173 };
int qemu_plugin_version = 1;

static uint64_t total;
static int pipe_ends[2];

static void count_block(PluginId plugin, void *block) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD, &total,
                                             qemu_plugin_tb_n_insns(block));
}

static void answer(PluginId plugin, unsigned cpu, int64_t system_call) {
    if (system_call == GETPPID) dprintf(pipe_ends[1], "%" PRIu64, total);
}

int qemu_plugin_install(PluginId plugin, const void *info, int argc, char **argv) {
    if (pipe(pipe_ends) != 0 || dup2(pipe_ends[0], atoi(getenv("COUNT_PIPE"))) < 0) return 1;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, count_block);
    qemu_plugin_register_vcpu_syscall_cb(plugin, answer);
    return 0;
}
