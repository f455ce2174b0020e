# Drops root, installs a seccomp filter and executes a command. If any step fails, the command is not executed.
# Arguments: the numbers of five system calls, the filter in hexadecimal, and the command.
use strict;

my ($prctl, $prlimit, $setgroups, $setresgid, $setresuid) = map { int } splice @ARGV, 0, 5;
my $filter = pack 'H*', shift @ARGV;
my ($NOBODY, $RLIMIT_CORE, $PR_SET_SECCOMP, $SECCOMP_MODE_FILTER, $PR_SET_NO_NEW_PRIVS) = (65534, 4, 22, 2, 38);

sub call_kernel {
    my ($action, $number, @arguments) = @_;
    syscall($number, @arguments) == 0 or die "cannot $action: $!\n";
}

# A filter cannot see paths, so it cannot deny /proc/PID/mem. The kernel denies that file to a process of another group,
# so each worker gets a group that no running process has, from the range that systemd reserves for transient IDs.
opendir my $processes, '/proc' or die "cannot list /proc: $!\n";
my %is_used = map { (stat "/proc/$_")[5] // 0 => 1 } readdir $processes;
my @free_groups = grep { !$is_used{$_} } 61184 .. 65519 or die "no group ID is free\n";
my $group = int $free_groups[rand @free_groups];

call_kernel('disable core dumps', $prlimit, 0, $RLIMIT_CORE, pack('QQ', 0, 0), 0);
call_kernel('clear the supplementary groups', $setgroups, 0, 0);
call_kernel("change to group $group", $setresgid, $group, $group, $group);
call_kernel('change to the user nobody', $setresuid, $NOBODY, $NOBODY, $NOBODY);
call_kernel('set no_new_privs', $prctl, $PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);

# The last argument is a struct sock_fprog: the instruction count, padding, and a pointer to the instructions.
call_kernel('install the seccomp filter', $prctl, $PR_SET_SECCOMP, $SECCOMP_MODE_FILTER,
    pack('S x6 P', length($filter) / 8, $filter));

exec { $ARGV[0] } @ARGV or die "cannot execute $ARGV[0]: $!\n";
