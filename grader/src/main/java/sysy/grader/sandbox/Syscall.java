package sysy.grader.sandbox;

import sysy.grader.sandbox.SeccompFilter.Condition;

/**
 * The Linux system calls that a worker may make under {@link Sandbox#USER}, with their numbers on x86-64 and AArch64.
 * This is an allowlist: sockets, IPC, signals, ptrace, io_uring and every call that modifies a file system are denied by
 * omission, as is any call that a later kernel adds.
 */
enum Syscall {
    // Descriptors that are already open. Only standard output and standard error are writable.
    READ(0, 63),
    READV(19, 65),
    PREAD64(17, 67),
    WRITE(1, 64),
    WRITEV(20, 66),
    LSEEK(8, 62),
    CLOSE(3, 57),
    DUP(32, 23),
    DUP2(33, Syscall.ABSENT),
    DUP3(292, 24),
    POLL(7, Syscall.ABSENT),
    PPOLL(271, 73),

    // File metadata.
    STAT(4, Syscall.ABSENT),
    LSTAT(6, Syscall.ABSENT),
    FSTAT(5, 80),
    NEWFSTATAT(262, 79),
    STATX(332, 291),
    STATFS(137, 43),
    FSTATFS(138, 44),
    ACCESS(21, Syscall.ABSENT),
    FACCESSAT(269, 48),
    FACCESSAT2(439, 439),
    READLINK(89, Syscall.ABSENT),
    READLINKAT(267, 78),
    GETDENTS64(217, 61),
    GETCWD(79, 17),
    CHDIR(80, 49),
    FCHDIR(81, 50),

    // Memory.
    BRK(12, 214),
    MMAP(9, 222),
    MPROTECT(10, 226),
    MREMAP(25, 216),
    MUNMAP(11, 215),
    MADVISE(28, 233),
    MINCORE(27, 232),
    MEMBARRIER(324, 283),

    // Threads and signal handlers. No call that sends a signal is listed.
    FUTEX(202, 98),
    SET_ROBUST_LIST(273, 99),
    SET_TID_ADDRESS(218, 96),
    RSEQ(334, 293),
    ARCH_PRCTL(158, Syscall.ABSENT),
    SCHED_YIELD(24, 124),
    SCHED_GETAFFINITY(204, 123),
    GETCPU(309, 168),
    RT_SIGACTION(13, 134),
    RT_SIGPROCMASK(14, 135),
    RT_SIGRETURN(15, 139),
    RT_SIGSUSPEND(130, 133),
    SIGALTSTACK(131, 132),
    RESTART_SYSCALL(219, 128),

    // Clocks and resource usage.
    CLOCK_GETTIME(228, 113),
    CLOCK_GETRES(229, 114),
    CLOCK_NANOSLEEP(230, 115),
    NANOSLEEP(35, 101),
    GETTIMEOFDAY(96, 169),
    TIME(201, Syscall.ABSENT),
    TIMES(100, 153),
    GETRUSAGE(98, 165),
    GETRLIMIT(97, 163),
    SYSINFO(99, 179),

    // The process itself.
    GETPID(39, 172),
    GETPPID(110, 173),
    GETTID(186, 178),
    GETUID(102, 174),
    GETEUID(107, 175),
    GETGID(104, 176),
    GETEGID(108, 177),
    UNAME(63, 160),
    GETRANDOM(318, 278),
    EXECVE(59, 221),
    EXIT(60, 93),
    EXIT_GROUP(231, 94),

    // Calls that are restricted by an argument.
    OPEN(2, Syscall.ABSENT, Condition.noBitsSet(1, Syscall.OPEN_WRITE_FLAGS)),
    OPENAT(257, 56, Condition.noBitsSet(2, Syscall.OPEN_WRITE_FLAGS)),
    /** With CLONE_THREAD only, so that no process outlives the worker. libc falls back to this from clone3. */
    CLONE(56, 220, Condition.anyBitSet(0, 0x10000)),
    /** F_DUPFD, F_GETFD, F_SETFD, F_GETFL and F_DUPFD_CLOEXEC. File locks are shared state, and F_SETOWN sends signals. */
    FCNTL(72, 25, Condition.oneOf(1, 0, 1, 2, 3, 1030)),
    /** TCGETS and FIONREAD. */
    IOCTL(16, 29, Condition.oneOf(1, 0x5401, 0x541B)),
    /** PR_SET_NAME and PR_GET_NAME. */
    PRCTL(157, 167, Condition.oneOf(0, 15, 16)),
    /** For the calling process only. */
    PRLIMIT64(302, 261, Condition.oneOf(0, 0)),
    /** The launcher calls this and the next two before it installs the filter. */
    SETGROUPS(116, 159, Condition.NEVER),
    SETRESGID(119, 149, Condition.NEVER),
    SETRESUID(117, 147, Condition.NEVER);

    /** The number of a call that an architecture does not have. */
    static final int ABSENT = -1;

    /** O_WRONLY, O_RDWR, O_CREAT and O_TRUNC, which have the same values on both architectures. */
    private static final int OPEN_WRITE_FLAGS = 0x1 | 0x2 | 0x40 | 0x200;

    private final int x64Number;
    private final int aarch64Number;

    @SuppressWarnings("ImmutableEnumChecker") // A condition holds an unmodifiable list.
    private final Condition condition;

    Syscall(int x64Number, int aarch64Number) {
        this(x64Number, aarch64Number, Condition.ALWAYS);
    }

    Syscall(int x64Number, int aarch64Number, Condition condition) {
        this.x64Number = x64Number;
        this.aarch64Number = aarch64Number;
        this.condition = condition;
    }

    /** Returns the call's number on {@code architecture}, or {@link #ABSENT}. */
    int getNumber(Architecture architecture) {
        return switch (architecture) {
            case X86_64 -> x64Number;
            case AARCH64 -> aarch64Number;
        };
    }

    Condition getCondition() {
        return condition;
    }
}
