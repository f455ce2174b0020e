package sysy.grader.sandbox;

import java.util.Optional;

/** The processor architectures for which {@link Syscall} has numbers. Both are little-endian. */
enum Architecture {
    X86_64(0xC000003E),
    AARCH64(0xC00000B7);

    private final int auditCode;

    Architecture(int auditCode) {
        this.auditCode = auditCode;
    }

    /** Returns the architecture of this JVM, or nothing if it is unsupported or the system is not Linux. */
    static Optional<Architecture> detectHost() {
        return switch (System.getProperty("os.name") + " " + System.getProperty("os.arch")) {
            case "Linux amd64" -> Optional.of(X86_64);
            case "Linux aarch64" -> Optional.of(AARCH64);
            default -> Optional.empty();
        };
    }

    /** Returns the {@code AUDIT_ARCH_*} value by which the kernel identifies the calling convention to a filter. */
    int getAuditCode() {
        return auditCode;
    }
}
