/* Linked into each program and shared library, so that a test that crashes or hangs still writes its counters and
 * says where it was. Little of this is safe in a signal handler, but the process is lost anyway, and is killed if it
 * gets stuck. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

void __gcov_dump(void);

static void say(const char *text) {
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}

#ifdef __GLIBC__
#include <execinfo.h>
#include <link.h>

void __sanitizer_set_death_callback(void (*)(void)) __attribute__((weak));

static char program[4096];

static int say_frame(struct dl_phdr_info *module, size_t size, void *address) {
    static char line[sizeof program + 64];
    ElfW(Addr) offset = (ElfW(Addr))address - module->dlpi_addr;
    (void)size;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz) {
            snprintf(line, sizeof line, "bugmap: frame 0x%lx %s\n", (unsigned long)offset, *module->dlpi_name ? module->dlpi_name : program);
            say(line);
            return 1;
        }
    }
    return 0;
}

static void say_stack(void) {
    /* This function, the handler and the kernel's trampoline come before the interrupted instruction. */
    enum { interrupted = 3, most = 64 };
    void *frames[most];
    int count = backtrace(frames, most);
    for (int i = interrupted; i < count; i++) {
        /* A return address may belong to the line after the call. */
        dl_iterate_phdr(say_frame, (char *)frames[i] - (i > interrupted));
    }
}

static void prepare_stack(void) {
    void *frame;
    backtrace(&frame, 1); /* its first call allocates */
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) {
        program[0] = 0;
    }
    if (__sanitizer_set_death_callback) {
        __sanitizer_set_death_callback(__gcov_dump);
    }
}
#else
static void say_stack(void) {}
static void prepare_stack(void) {}
#endif

static struct sigaction previous[NSIG];

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    say(number == SIGALRM ? "\nbugmap: timed out\n" : "\nbugmap: signal\n");
    say_stack();
    __gcov_dump();
    sigaction(number, &previous[number], NULL);
    /* A fault happens again on return, which lets a sanitizer's handler see its address. */
    if (number == SIGABRT || number == SIGALRM || number == SIGTRAP || info->si_code <= 0) {
        raise(number);
    }
}

__attribute__((constructor(101))) static void install(void) {
    static const int fatal[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
    static char signal_stack[1 << 18]; /* runaway recursion leaves no stack */
    const char *limit = getenv("BUGMAP_TEST_MILLISECONDS");
    if (!limit) {
        return;
    }
    prepare_stack();
    stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE)) {
        sigaltstack(&stack, NULL);
    }
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        sigaction(fatal[i], &action, &previous[fatal[i]]);
    }
    /* CTest's own timeout kills with no warning. */
    long milliseconds = atol(limit);
    struct itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_REAL, &timer, NULL);
}
